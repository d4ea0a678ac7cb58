import { once } from 'node:events';
import type { Import, ImportPlan } from '../contract/imports.ts';
import type { Handlers } from '../contract/requests.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { oweErasure } from '../privacy/erasures.ts';
import { hasForgottenProjects } from '../privacy/marks.ts';
import { notesWork, retireMissingNotes } from './notes/importer.ts';
import { resumeJobs, stopJobs } from '../jobs/control.ts';
import { estimateOf } from '../usage/report.ts';
import { readSources, type Run } from './read-sources.ts';
import { conflictsOf } from './restore/conflicts.ts';
import { retireMissingShared } from './shared/importer.ts';
import { findSources, foldersAmong } from './sources.ts';
import {
  beginImport,
  hasLocalJobs,
  interruptedImports,
  latestImports,
  loadImport,
  loadProgress,
  setState,
  unfinishedImportOf,
} from './store.ts';

interface Imports {
  handlers: Handlers<
    'imports.plan' | 'imports.start' | 'imports.wait' | 'imports.list' | 'imports.stop' | 'imports.resume'
  >;
  close(): Promise<void>;
}

interface Options {
  /** Resolves when all that is stored can be found by keyword. */
  searchable: () => Promise<void>;
  /** Whether to go on with imports that a crash or quit interrupted. */
  resume: boolean;
}

interface Running extends Run {
  abort(): void;
  /** Gives the reason if it had to give up. */
  ended: Promise<string | undefined>;
}

export function createImports(core: Core, { searchable, resume }: Options): Imports {
  const { db } = core;
  const running = new Map<number, Running>();

  function get(id: number): Import {
    const found = loadImport(db, id, running.get(id)?.progress);
    if (!found) throw new Refusal(`There is no import ${id}.`);
    return { ...found, conflicts: conflictsOf(db, id) };
  }

  function launch(id: number): void {
    const stored = loadProgress(db, id);
    if (!stored) throw new Refusal(`There is no import ${id}.`);
    if (running.has(id)) return;
    setState(db, id, 'running');
    const controller = new AbortController();
    const run: Run = { id, local: Boolean(stored.local), progress: stored, signal: controller.signal };
    const ended = carryOut(run).finally(() => {
      running.delete(id);
      core.changed('imports');
    });
    running.set(id, { ...run, abort: () => controller.abort(), ended });
    core.changed('imports');
  }

  async function carryOut(run: Run): Promise<string | undefined> {
    const key = `import ${run.id}`;
    core.report(key, null);
    try {
      await readSources(core, run);
      if (!run.signal.aborted)
        for (const folder of foldersAmong(core, get(run.id).paths)) {
          await retireMissingNotes(core, folder);
          await retireMissingShared(core, folder);
        }
      await localJobsDone(core, run);
      if (!run.signal.aborted) await Promise.race([searchable(), once(run.signal, 'abort')]);
      if (run.signal.aborted) return undefined;
      setState(db, run.id, 'done');
      // Its list of files may have named a forgotten project.
      if (hasForgottenProjects(db)) oweErasure(core);
      return undefined;
    } catch (error) {
      if (!core.db.storageFault(error)) core.log.bug(error);
      const reason = `An import could not go on: ${core.db.storageFault(error) ?? reasonOf(error)}`;
      core.report(key, reason);
      return reason;
    }
  }

  async function halt(id: number | undefined): Promise<void> {
    const run = id === undefined ? undefined : running.get(id);
    run?.abort();
    await run?.ended;
  }

  if (resume) interruptedImports(db).forEach(launch);
  return {
    handlers: {
      'imports.plan': ({ paths }) => plan(core, paths),
      async 'imports.start'({ paths, local }) {
        const found = await findSources(core, paths);
        await halt(unfinishedImportOf(db, paths));
        const id = beginImport(db, { paths, local, at: core.clock.now() }, found);
        resumeJobs(core, { importId: id });
        launch(id);
        return get(id);
      },
      async 'imports.wait'({ id }) {
        while (running.has(id)) {
          const reason = await running.get(id)?.ended;
          if (reason) throw new Refusal(reason);
        }
        return get(id);
      },
      'imports.list': () => latestImports(db).map(get),
      async 'imports.stop'({ id }) {
        const { state, messages } = get(id);
        if (state === 'done' && messages.pending === 0) return;
        running.get(id)?.abort();
        setState(db, id, 'stopped');
        stopJobs(core, { importId: id });
        await halt(id);
        core.changed('imports');
      },
      async 'imports.resume'({ id }) {
        if (running.get(id)?.signal.aborted) await halt(id);
        resumeJobs(core, { importId: id });
        launch(id);
      },
    },
    async close() {
      await Promise.all([...running.keys()].map(halt));
    },
  };
}

async function plan(core: Core, paths: string[]): Promise<ImportPlan> {
  const { sources, refused } = await findSources(core, paths);
  const files = { transcript: 0, notes: 0, 'claude-mem': 0, export: 0, shared: 0 };
  const work = { jobs: 0, inputTokens: 0 };
  const pace = pacer(core.db);
  let bytes = 0;
  for (const source of sources) {
    try {
      if (source.format === 'notes') {
        const { jobs, inputTokens } = await notesWork(core, source.path);
        work.jobs += jobs;
        work.inputTokens += inputTokens;
      }
      files[source.format]++;
      bytes += source.bytes;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused.push({ path: source.path, reason: error.message });
    }
    await pace();
  }
  const billed = work.jobs > 0 && core.settings.observer.kind !== 'local';
  return { files, bytes, refused, estimate: billed ? await estimateOf(core, work) : null };
}

/** Jobs that go to a model are not waited for: they may be paused for days. */
function localJobsDone(core: Core, { id, signal }: Run): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!signal.aborted && hasLocalJobs(core.db, id, core.settings.observer.kind === 'local')) return;
      unsubscribe();
      signal.removeEventListener('abort', check);
      resolve();
    };
    const unsubscribe = core.onChange(['activity', 'settings'], check);
    signal.addEventListener('abort', check);
    check();
  });
}
