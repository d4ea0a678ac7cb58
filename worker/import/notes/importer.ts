import { resolve, sep } from 'node:path';
import type { StoredTurn } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import { realPath, statIfAny } from '../../core/files.ts';
import { forEachInSlices } from '../../core/slices.ts';
import type { Db } from '../../db/db.ts';
import { ingestChunk, openRevision, removeChunk } from '../../ingest/note.ts';
import type { KeptOutReason } from '../../privacy/gate.ts';
import { isMarked, keysOfNote } from '../../privacy/marks.ts';
import { estimateTokens } from '../../text/text.ts';
import type { Importer, ImportRun } from '../kit/importer.ts';
import { keptOut, readNotes, type NotesFile } from './file.ts';

const NOTES_NAME = /(?:\.(?:md|markdown|mdx|mdc|txt|text|rst|adoc|org|cursorrules)|[\\/](?:readme|notes|todo))$/i;

const NO_NOTE = /[\\/](?:(?:licen[cs]e|copying|requirements[\w-]*|cmakelists|robots)\.\w+|licen[cs]es[\\/][^\\/]+)$/i;

export const notesImporter: Importer = {
  format: 'notes',
  recognises: (_start, path) => NOTES_NAME.test(path) && !NO_NOTE.test(path),
  orderOf: () => '0',
  read: importNotes,
};

/** What importing a file now would hand to an observer. It refuses the files that the import would. */
export async function notesWork(core: Core, path: string): Promise<{ jobs: number; inputTokens: number }> {
  const file = await readNotes(core, path);
  const { added } = differenceOf(core.db, file);
  return { jobs: added.length, inputTokens: added.reduce((sum, [, text]) => sum + estimateTokens(text), 0) };
}

/** The jobs of the notes that were read from a folder earlier, and are gone now. */
export function missingNotes({ db }: Core, folder: string): number[] {
  return db
    .sql<{ sessionId: string; path: string }>(
      "SELECT session_id AS sessionId, title AS path FROM conversations WHERE session_id GLOB 'notes-*' AND instr(title, ?) = 1",
    )
    .all(realPath(resolve(folder)) + sep)
    .filter(({ path }) => !statIfAny(path))
    .flatMap(({ sessionId }) => differenceOf(db, { sessionId, chunks: new Map() }).removed);
}

export async function retireMissingNotes(core: Core, folder: string): Promise<void> {
  await forEachInSlices(core.db, missingNotes(core, folder), (jobId) => removeChunk(core, jobId));
}

async function importNotes(
  path: string,
  { core, importId, local, folders, signal, progress }: ImportRun,
): Promise<void> {
  const { db } = core;
  const file = await readNotes(core, path, folders);
  const { sessionId, at } = file;
  const { added, removed } = differenceOf(db, file);
  await forEachInSlices(db, removed, (jobId) => removeChunk(core, jobId), signal);
  let turn: StoredTurn | KeptOutReason | undefined;
  const addChunk = ([key, body]: [string, string]): void => {
    // Another import of the same file may have run between two slices.
    if (
      db.value(
        "SELECT 1 FROM pending_messages WHERE session_id = ? AND tool_use_id = ? AND kind = 'note'",
        sessionId,
        key,
      )
    )
      return;
    turn ??= openRevision(core, file);
    if (typeof turn === 'string') throw keptOut(turn);
    ingestChunk(core, turn, { key, body, at, importId, queue: local ? 'local' : 'background' });
  };
  await forEachInSlices(db, added, addChunk, signal);
  if (!signal.aborted) progress({ bytes: file.bytes });
}

/** The chunks to queue, and the jobs of those to take out. A chunk whose job was stopped is in both, and so starts over. */
function differenceOf(
  db: Db,
  { sessionId, chunks }: Pick<NotesFile, 'sessionId' | 'chunks'>,
): { added: [key: string, text: string][]; removed: number[] } {
  const added = new Map([...chunks].filter((chunk) => !keysOfNote(...chunk).some((key) => isMarked(db, key))));
  const removed: number[] = [];
  const stored = db.sql<{ key: string; jobId: number; phase: string }>(
    `SELECT tool_use_id AS key, job_id AS jobId, phase FROM pending_messages JOIN jobs ON jobs.id = job_id
     WHERE pending_messages.session_id = ?`,
  );
  for (const { key, jobId, phase } of stored.all(sessionId))
    if (phase === 'cancelled' || !chunks.has(key)) removed.push(jobId);
    else added.delete(key);
  return { added: [...added], removed };
}
