import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { sealBatches } from '../jobs/batches.ts';
import { failureOf, type Importer, type ImportRun, type ManyRun } from './kit/importer.ts';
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
  for (let sources; !signal.aborted && (sources = nextSources(db, id, progress.files))[0];)
    await readOfOneKind(core, run, { importer: IMPORTERS[sources[0].format], sources, folders });
  db.transaction(() => {
    saveProgress(db, id, progress);
    // A conversation that is still running leaves a batch open, and the import should not sit out its quiet spell.
    for (const sessionId of conversationsWithOpenBatches(db, id)) sealBatches(core, sessionId);
  });
}

async function readOfOneKind(
  core: Core,
  { id, local, progress, signal }: Run,
  { importer, sources, folders }: { importer: Importer; sources: Source[]; folders: string[] },
): Promise<void> {
  const { db } = core;
  const first = progress.files;
  const current = (): Source | undefined => sources[progress.files - first];
  let bytesOfEnded = progress.bytes;
  let saved = { memories: progress.memories, at: performance.now() };
  const run: ManyRun = {
    core,
    importId: id,
    local,
    folders,
    signal,
    progress({ bytes = 0, memories = 0 }) {
      progress.bytes = Math.min(bytesOfEnded + (current()?.bytes ?? 0), progress.bytes + bytes);
      progress.memories += memories;
      core.changed('imports');
    },
    ended(failure) {
      const { path = '', bytes = 0 } = current() ?? {};
      if (failure?.bug) core.log.bug(failure.bug);
      if (failure) refuse(db, id, { path, reason: failure.reason });
      progress.bytes = bytesOfEnded += bytes;
      progress.files++;
      if (progress.memories > saved.memories || performance.now() - saved.at > SAVE_EVERY_MS) {
        db.unsynced(() => saveProgress(db, id, progress));
        saved = { memories: progress.memories, at: performance.now() };
      }
      core.changed('imports');
    },
  };
  await ('readAll' in importer ? importer.readAll(sources, run) : readEach(importer.read, sources, run));
  // A file that was left half read will be read from its start.
  progress.bytes = bytesOfEnded;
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
