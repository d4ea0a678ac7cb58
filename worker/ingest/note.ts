import { insertMessage } from '../conversations/messages.ts';
import { titleIfUntitled } from '../conversations/titles.ts';
import { endTurn, insertTurn, type StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { deleteJob, insertJob, type Queue } from '../jobs/insert.ts';
import { withdraw } from '../memory/from-files.ts';
import { getMemory, memoriesOnlyFrom } from '../memory/read.ts';
import type { KeptOutReason } from '../privacy/gate.ts';
import { sectionKeyOf } from '../text/markdown.ts';
import { oneLine } from '../text/text.ts';
import { admit } from './admission.ts';

/** A notes file as it is now. Its conversation gets one turn for each time that it has changed. */
export interface Revision {
  sessionId: string;
  path: string;
  /** The folder whose project it belongs to. */
  folder: string;
  /** When it was last written. */
  at: number;
}

export function openRevision(core: Core, { path, folder, sessionId, at }: Revision): StoredTurn | KeptOutReason {
  const { db } = core;
  const conversation = admit(core, { sessionId, agent: 'notes', cwd: path, startFolder: folder }, at);
  if (typeof conversation === 'string') return conversation;
  titleIfUntitled(db, sessionId, path);
  // A note is not tied to the branch that happens to be checked out.
  const turn = insertTurn(db, conversation, {}, at);
  endTurn(db, turn.id);
  return turn;
}

/** Queues a chunk of a note, whose text is already clean. */
export function ingestChunk(
  core: Core,
  turn: StoredTurn,
  { key, body, at, importId, queue }: { key: string; body: string; at: number; importId: number; queue: Queue },
): void {
  const jobId = insertJob(core, turn, { importId }, { kind: 'notes', at, queue });
  insertMessage(core, turn, {}, { kind: 'note', key, body, label: oneLine(body, 160), at, jobId });
}

/** The job is deleted and not cancelled: nothing can resume it, and the chunk's key is free should it come back. */
export function removeChunk(core: Core, jobId: number): void {
  const { db } = core;
  const chunk = db.value<string>(
    'SELECT body FROM pending_messages JOIN payloads ON message_id = id WHERE job_id = ?',
    jobId,
  );
  for (const id of memoriesOnlyFrom(db, jobId))
    if (getMemory(db, id)?.kind === 'note') withdraw(core, id, sectionKeyOf(chunk ?? ''));
  deleteJob(core, jobId);
}
