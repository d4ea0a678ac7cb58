import { failureOf, type ImportRun, type ManyRun } from './kit/importer.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { sealBatches } from '../jobs/batches.ts';
import { foldersAmong, IMPORTERS, type Source } from './sources.ts';
import { conversationsWithOpenBatches, loadImport, nextSources, type Progress, refuse, saveProgress } from './store.ts';

export interface Run {
  id: number;
  local: boolean;
  progress: Progress;
  signal: AbortSignal;
}

/** Reading a file again adds nothing, so progress need not cost a commit for each one. */
const SAVE_EVERY_MS = 250;

/** Hands an import's remaining files to their importers, until none is left or the signal aborts. */
export async function readSources(core: Core, run: Run): Promise<void> {
  const { db } = core;
  const { id, progress, signal } = run;
  const folders = foldersAmong(core, loadImport(db, id)?.paths ?? []);
  let saved = { ...progress, at: performance.now() };
  for (let sources; !signal.aborted && (sources = nextSources(db, id, progress.files))[0];) {
    const [first, start] = [progress.files, sources];
    const current = (): Source | undefined => start[progress.files - first];
    let before = progress.bytes;
    const many: ManyRun = {
      core,
      importId: id,
      local: run.local,
      folders,
      signal,
      progress({ bytes = 0, memories = 0 }) {
        progress.bytes = Math.min(before + (current()?.bytes ?? 0), progress.bytes + bytes);
        progress.memories += memories;
        core.changed('imports');
      },
      ended(failure) {
        const { path = '', bytes = 0 } = current() ?? {};
        if (failure?.bug) core.log.bug(failure.bug);
        if (failure) refuse(db, id, { path, reason: failure.reason });
        progress.bytes = before += bytes;
        progress.files++;
        if (progress.memories > saved.memories || performance.now() - saved.at > SAVE_EVERY_MS) {
          db.unsynced(() => saveProgress(db, id, progress));
          saved = { ...progress, at: performance.now() };
        }
        core.changed('imports');
      },
    };
    const importer = IMPORTERS[sources[0].format];
    await ('readAll' in importer ? importer.readAll(sources, many) : readEach(importer.read, sources, many));
    // A file that was left half read is read from its start.
    progress.bytes = before;
  }
  db.transaction(() => {
    saveProgress(db, id, progress);
    // A conversation that is still running leaves a batch open, and the import should not sit out its quiet spell.
    for (const sessionId of conversationsWithOpenBatches(db, id)) sealBatches(core, sessionId);
  });
}

async function readEach(
  read: (path: string, run: ImportRun) => Promise<void>,
  sources: Source[],
  run: ManyRun,
): Promise<void> {
  const { core, signal } = run;
  const pace = pacer(core.db);
  for (const { path } of sources) {
    const failure = await read(path, run).catch((error: unknown) => {
      // A full disk is not this file's fault, and would fail every other file too.
      if (core.db.storageFault(error)) throw error;
      return failureOf(error);
    });
    if (signal.aborted) return;
    run.ended(failure ?? undefined);
    await pace();
  }
}
