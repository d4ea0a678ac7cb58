import { reasonOf, Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { sealBatches } from '../jobs/batches.ts';
import { foldersAmong, IMPORTERS, type Source } from './sources.ts';
import { conversationsWithOpenBatches, loadImport, type Progress, refuse, saveProgress, sourceAt } from './store.ts';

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
  const pace = pacer(db);
  let savedAt = performance.now();
  for (let source; !signal.aborted && (source = sourceAt(db, id, progress.files));) {
    const before = { ...progress };
    await readSource(core, run, source, folders);
    progress.bytes = before.bytes + (signal.aborted ? 0 : source.bytes);
    if (!signal.aborted) progress.files++;
    if (progress.memories > before.memories || performance.now() - savedAt > SAVE_EVERY_MS) {
      saveProgress(db, id, progress);
      savedAt = performance.now();
    }
    core.changed('imports');
    await pace();
  }
  db.transaction(() => {
    saveProgress(db, id, progress);
    // A conversation that is still running leaves a batch open, and the import should not sit out its quiet spell.
    for (const sessionId of conversationsWithOpenBatches(db, id)) sealBatches(core, sessionId);
  });
}

async function readSource(
  core: Core,
  { id, local, progress, signal }: Run,
  source: Source,
  folders: string[],
): Promise<void> {
  const { path, format } = source;
  const end = progress.bytes + source.bytes;
  try {
    await IMPORTERS[format].read(path, {
      core,
      importId: id,
      local,
      folders,
      signal,
      progress({ bytes = 0, memories = 0 }) {
        progress.bytes = Math.min(end, progress.bytes + bytes);
        progress.memories += memories;
        core.changed('imports');
      },
    });
  } catch (error) {
    // A full disk is not this file's fault, and would fail every other file too.
    if (core.db.storageFault(error)) throw error;
    if (signal.aborted) return;
    if (!(error instanceof Refusal) && !(error instanceof Error && 'errno' in error)) core.log.bug(error);
    refuse(core.db, id, { path, reason: reasonOf(error) });
  }
}
