import type { ToolCall } from '../tool-calls/call.ts';
import { callsOfJob, callsOfTurn } from '../conversations/calls.ts';
import { previousTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { StoredJob } from '../jobs/jobs.ts';
import type { Prompt } from '../observer/call/model.ts';
import { extractPrompt, notesPrompt, summaryPrompt } from '../observer/task/prompts.ts';
import type { Exchange, NoteMaterial, TurnMaterial } from '../observer/task/types.ts';
import { trim } from '../text/text.ts';
import { sendable } from './outbound.ts';

/** A job stays bounded however long its turn was. */
const MOST = { summarizedCalls: 300, earlierCalls: 50, prompts: 50, otherPromptLength: 2000, usersCommands: 3 };

/** Where a job's work was done. */
export function placeOf(db: Db, job: StoredJob): { root: string; branch: string | null; title: string } {
  return (
    db.row<ReturnType<typeof placeOf> | undefined>(
      'SELECT coalesce(filed_root, root) AS root, branch, title FROM turns JOIN conversations USING (session_id) WHERE id = ?',
      job.turnId,
    ) ?? { root: '', branch: null, title: '' }
  );
}

export function turnMaterial(db: Db, job: StoredJob): TurnMaterial {
  const { root } = placeOf(db, job);
  const prompts = textsOf(db, job, 'prompt');
  const ends = textsOf(db, job, 'turn_end');
  const reply = (ends.find(({ own }) => own) ?? ends.at(-1))?.text ?? null;
  const common = { root, reply };
  if (job.kind === 'summarize') {
    const calls = callsOfTurn(db, job.turnId, MOST.summarizedCalls);
    // Only a command that is run again can show what mended it.
    const before = calls.some(({ action }) => action === 'command') ? previousTurn(db, job.turnId) : undefined;
    const earlierCalls = before === undefined ? [] : callsOfTurn(db, before, MOST.earlierCalls);
    return { ...common, prompts: prompts.map(({ text }) => text), otherPrompts: [], calls, earlierCalls };
  }
  const calls = callsOfJob(db, job.id);
  return {
    ...common,
    prompts: prompts.filter(({ own }) => own).map(({ text }) => text),
    otherPrompts: prompts.filter(({ own }) => !own).map(({ text }) => trim(text, MOST.otherPromptLength)),
    calls,
    earlierCalls: calls[0] ? callsOfTurn(db, job.turnId, MOST.earlierCalls, calls[0].messageId) : [],
  };
}

/** The turn before, passing over those in which the user only ran a command. */
export function exchangeBefore(db: Db, turnId: number): Exchange | undefined {
  const usersCommands: ToolCall[] = [];
  for (let id = previousTurn(db, turnId); id !== undefined; id = previousTurn(db, id)) {
    const turn = { id: 0, turnId: id };
    const prompts = textsOf(db, turn, 'prompt').map(({ text }) => text);
    const own = prompts.length > 0 ? [] : callsOfTurn(db, id, 1).filter(({ input }) => input.by_user);
    usersCommands.unshift(...own);
    if (own.length === 0 || usersCommands.length === MOST.usersCommands || previousTurn(db, id) === undefined)
      return { turnId: id, prompts, reply: textsOf(db, turn, 'turn_end').at(-1)?.text ?? '', usersCommands };
  }
  return undefined;
}

export function noteMaterial(db: Db, job: StoredJob): NoteMaterial {
  const text = db.value<string>(
    'SELECT body FROM pending_messages JOIN payloads ON message_id = id WHERE job_id = ?',
    job.id,
  );
  return { path: placeOf(db, job).title, text: text ?? '' };
}

/** Every call is built afresh from stored rows. */
export function promptFor(core: Core, job: StoredJob): Prompt {
  const { db } = core;
  if (job.kind === 'notes') return notesPrompt(noteMaterial(db, job));
  const material = sendable(core, job, {
    ...turnMaterial(db, job),
    previous: job.isolated ? undefined : exchangeBefore(db, job.turnId),
  });
  if (job.kind === 'summarize') return summaryPrompt(job.isolated ? { ...material, calls: [] } : material);
  return extractPrompt(job.isolated ? { ...material, otherPrompts: [], earlierCalls: [], reply: null } : material);
}

/** The job's own messages of a kind, and the first of the turn's others. */
function textsOf(
  db: Db,
  job: Pick<StoredJob, 'id' | 'turnId'>,
  kind: 'prompt' | 'turn_end',
): { text: string; own: number }[] {
  return db
    .sql<{ text: string; own: number }>(
      `SELECT coalesce(body, '') AS text, job_id = ? AS own FROM pending_messages LEFT JOIN payloads ON message_id = id
       WHERE turn_id = ? AND kind = '${kind}' ORDER BY id`,
    )
    .all(job.id, job.turnId)
    .filter(({ own }, index) => own || index < MOST.prompts);
}
