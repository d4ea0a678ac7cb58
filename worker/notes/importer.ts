import { resolve, sep } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { realPath, statIfAny } from '../core/files.ts';
import { inSlices } from '../core/slices.ts';
import { estimateTokens, oneLine } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import type { Importer, ImportRun } from '../imports/importer.ts';
import { admit } from '../ingest/conversations.ts';
import type { Origin } from '../ingest/origin.ts';
import { insertRow } from '../ingest/rows.ts';
import { insertTurn, type StoredTurn } from '../ingest/turns.ts';
import { retireMemory } from '../memory/store.ts';
import { insertJob } from '../queue/batches.ts';
import { KEPT_OUT, readNotes, type NotesFile } from './file.ts';

const NOTES_NAME = /(?:\.(?:md|markdown|mdx|mdc|txt|text|rst|adoc|org|cursorrules)|[\\/](?:readme|notes|todo))$/i;

const NO_NOTE = /[\\/](?:(?:licen[cs]e|copying|requirements[\w-]*|cmakelists|robots)\.\w+|licen[cs]es[\\/][^\\/]+)$/i;

export const notesImporter: Importer = {
  format: 'notes',
  recognises: (_start, path) => NOTES_NAME.test(path) && !NO_NOTE.test(path),
  read: importNotes,
};

/** What importing a file now would hand to an observer. It refuses the files that the import would. */
export function notesWork(core: Core, path: string): { jobs: number; inputTokens: number } {
  const file = readNotes(core, path);
  const { added } = differenceOf(core.db, file);
  return { jobs: added.length, inputTokens: added.reduce((sum, [, text]) => sum + estimateTokens(text), 0) };
}

/** For an import of a folder: the notes that were read from it earlier and are gone now lose all their chunks. */
export async function retireMissingNotes(core: Core, folder: string): Promise<void> {
  const { db } = core;
  const jobs = db
    .sql<{ sessionId: string; path: string }>(
      "SELECT session_id AS sessionId, title AS path FROM conversations WHERE session_id GLOB 'notes-*' AND instr(title, ?) = 1",
    )
    .all(realPath(resolve(folder)) + sep)
    .filter(({ path }) => !statIfAny(path))
    .flatMap(({ sessionId }) => differenceOf(db, { sessionId, chunks: new Map() }).removed);
  await forEachInSlices(db, jobs, (jobId) => removeChunk(core, jobId));
}

async function importNotes(path: string, { core, importId, local, signal, progress }: ImportRun): Promise<void> {
  const { db } = core;
  const file = readNotes(core, path);
  const { sessionId, at } = file;
  const { added, removed } = differenceOf(db, file);
  await forEachInSlices(db, removed, (jobId) => removeChunk(core, jobId), signal);
  let turn: StoredTurn | undefined;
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
    const jobId = insertJob(core, turn, { importId }, { kind: 'notes', at, lane: local ? 'local' : 'background' });
    insertRow(core, turn, {}, { kind: 'note', key, body, label: oneLine(body, 160), at, jobId });
  };
  await forEachInSlices(db, added, addChunk, signal);
  if (!signal.aborted) progress({ bytes: file.bytes });
}

function openRevision(core: Core, { path, folder, sessionId, at }: NotesFile): StoredTurn {
  const { db } = core;
  // A note is not tied to the branch that happens to be checked out.
  const origin: Origin = { sessionId, agent: 'notes', cwd: path, startFolder: folder, branch: 'HEAD' };
  const conversation = admit(core, origin, at);
  if (typeof conversation === 'string') throw new Refusal(KEPT_OUT[conversation]);
  db.sql('UPDATE conversations SET title = ? WHERE session_id = ?').run(path, sessionId);
  const turn = insertTurn(db, conversation, origin, at);
  db.sql('UPDATE turns SET ended = 1 WHERE id = ?').run(turn.id);
  return turn;
}

/** The chunks to queue, and the jobs of those to take out. A chunk whose job was stopped is in both, and so starts over. */
function differenceOf(
  db: Db,
  { sessionId, chunks }: Pick<NotesFile, 'sessionId' | 'chunks'>,
): { added: [key: string, text: string][]; removed: number[] } {
  const added = new Map(chunks);
  const removed: number[] = [];
  const stored = db.sql<{ key: string; jobId: number; phase: string }>(
    `SELECT tool_use_id AS key, job_id AS jobId, phase FROM pending_messages JOIN jobs ON jobs.id = job_id
     WHERE pending_messages.session_id = ?`,
  );
  for (const { key, jobId, phase } of stored.all(sessionId))
    if (phase === 'cancelled' || !added.delete(key)) removed.push(jobId);
  return { added: [...added], removed };
}

/** The job is deleted and not cancelled: nothing can resume it, and the chunk's key is free should it come back. */
function removeChunk(core: Core, jobId: number): void {
  const { db } = core;
  const unbacked = db.values<number>(
    `SELECT id FROM memory_sources source JOIN memories ON id = memory_id
     WHERE job_id = ? AND kind = 'note'
       AND NOT EXISTS (SELECT 1 FROM memory_sources WHERE memory_id = id AND job_id <> source.job_id)`,
    jobId,
  );
  for (const id of unbacked) retireMemory(core, id, null);
  db.sql('DELETE FROM jobs WHERE id = ?').run(jobId);
  core.changed('activity');
}

async function forEachInSlices<Item>(
  db: Db,
  items: Item[],
  step: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  const rest = items.values();
  const next = (): boolean => {
    const { done, value } = rest.next();
    if (!done) step(value);
    return !done;
  };
  if (items.length > 0) await inSlices(db, next, signal);
}
