import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { realPath } from '../../core/files.ts';
import type { Revision } from '../../ingest/note.ts';
import { LARGE_NOTE_SCRIPT } from '../../core/install.ts';
import { offThread } from '../../core/off-thread.ts';
import { isKeptOut, type KeptOutReason } from '../../privacy/gate.ts';
import { locate } from '../../projects/projects.ts';
import { keyOf } from '../../text/text.ts';
import { cleanChunks, type Chunks } from './clean-chunks.ts';
import { folderOf } from './folder.ts';

const MAX_MEGABYTES = 2;
/** From this size on, cleaning a file could hold up a hook. */
const LARGE_BYTES = 100_000;

export function keptOut(reason: KeptOutReason): Refusal {
  return new Refusal(
    reason === 'excluded' ? 'Its project is excluded.' : 'It was forgotten, and has not changed since.',
  );
}

/** Its path has links resolved, so that a file is one source however it was named. */
export interface NotesFile extends Revision {
  bytes: number;
  chunks: Chunks;
}

export async function readNotes(core: Core, given: string, imported: string[] = []): Promise<NotesFile> {
  const path = realPath(resolve(given));
  const folder = folderOf(core, path, imported.map(realPath));
  if (isKeptOut(core, { project: locate(folder), folders: [folder, path] })) throw keptOut('excluded');
  const { size, mtimeMs } = statSync(path);
  if (size > MAX_MEGABYTES * 1024 * 1024)
    throw new Refusal(`It is larger than ${MAX_MEGABYTES} MB, the limit for a notes file.`);
  const bytes = readFileSync(path);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Refusal('It is binary, or not UTF-8. Save notes as UTF-8 text.');
  const chunks =
    size < LARGE_BYTES
      ? cleanChunks(bytes, core.settings)
      : await offThread<Chunks>(LARGE_NOTE_SCRIPT, new Uint8Array(bytes), core.settings);
  return {
    path,
    folder,
    sessionId: `notes-${keyOf(path)}`,
    bytes: size,
    at: Math.min(Math.round(mtimeMs), core.clock.now()),
    chunks,
  };
}
