import type { Memory } from '../contract/memory.ts';
import type { Commit } from '../contract/recap.ts';
import { isGuess, isRule } from '../contract/standing.ts';
import { isScripted } from '../conversations/prompts.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { getMemory } from '../memory/read.ts';
import { promptBehind, turnsOf } from '../memory/turn-fate.ts';
import { NO_REPLY } from '../observer/local/summary.ts';
import { isWithheld } from '../memory/withheld.ts';
import { findCheckout, isTrunk } from '../projects/git.ts';
import { getProject } from '../projects/projects.ts';
import { isTakenBack } from '../recall/describe.ts';

/** Some months of steady work. */
const MOST_READ = 5000;

export interface Period {
  since: number;
  until: number;
  projectId?: number;
}

/** A turn's summary, or a memory that says something lasting. */
export interface Work extends Memory {
  turnId: number | undefined;
  /** How much its turn wrote: one for each edit, and one for each kilobyte. */
  size: number;
  /** The start of the prompt that it answered, with its lines as they were typed. */
  prompt: string;
}

/** What every step of reading one branch is handed. */
export interface Reading {
  commits: Commit[];
  /** Await it often, to let hooks through. */
  pace: () => Promise<void>;
}

/** What still stands of a period's work, oldest first. `since` is later than asked if there was too much. */
export async function workIn(core: Core, period: Period): Promise<{ work: Work[]; since: number }> {
  const { db } = core;
  const rows = db
    .sql<{ id: number; at: number }>(
      `SELECT id, at FROM memories WHERE at BETWEEN @since AND @until AND ${given(period, { projectId: 'project_id = @projectId' })}
         AND current AND (kind = 'summary' OR kind = 'observation' AND (edited OR type IN ('decision', 'gotcha')))
       ORDER BY at DESC, id DESC LIMIT ${MOST_READ}`,
    )
    .all(period);
  const pace = pacer(db);
  const work: Work[] = [];
  for (const { id } of rows.toReversed()) {
    await pace();
    const memory = getMemory(db, id);
    if (!memory || isRule(memory) || isGuess(memory) || isWithheld(core, memory) || isTakenBack(db, memory)) continue;
    const [turnId] = turnsOf(db, id);
    const prompt = promptBehind(db, memory);
    // A script's run that changed nothing is nobody's work, and nor is asking for a recap.
    const isIdle = memory.kind === 'summary' && memory.files.length === 0;
    if (isIdle && (prompt.startsWith('/cairn:') || isScripted(db, turnId))) continue;
    work.push({ ...memory, turnId, size: sizeOf(db, turnId), prompt });
  }
  return { work, since: rows[MOST_READ - 1]?.at ?? period.since };
}

export function unsummarizedIn(db: Db, period: Period): number {
  const count = db.value<number>(
    `SELECT count(*) FROM jobs WHERE status IN ('pending', 'failed') AND kind = 'summarize'
       AND at BETWEEN @since AND @until AND ${given(period, { projectId: 'project_id = @projectId' })}`,
    period,
  );
  return count ?? 0;
}

export function lastWorkBefore(db: Db, period: Period): number | null {
  const at = db.value<number>(
    `SELECT at FROM memories WHERE at < @since AND ${given(period, { projectId: 'project_id = @projectId' })}
       AND kind = 'summary' AND current ORDER BY at DESC LIMIT 1`,
    period,
  );
  return at ?? null;
}

function sizeOf(db: Db, turnId: number | undefined): number {
  const size = db.value<number>(
    `SELECT total(1 + coalesce(octet_length(body), 0) / 1000.0) FROM jobs CROSS JOIN pending_messages call ON job_id = jobs.id
     LEFT JOIN payloads ON message_id = call.id WHERE jobs.turn_id = ? AND call.kind = 'tool_use' AND action = 'edit'`,
    turnId ?? null,
  );
  return size ?? 0;
}

/** The agent's last reply in a turn, as it was written. */
export function replyOf(db: Db, { turnId, narrative }: Work): string {
  const reply = db.value<string>(
    `SELECT body FROM pending_messages CROSS JOIN payloads ON message_id = id
     WHERE turn_id = ? AND kind = 'turn_end' ORDER BY id DESC`,
    turnId ?? null,
  );
  return reply ?? (narrative === NO_REPLY ? '' : narrative);
}

/** The start of a plan that a turn wrote down. */
export function planIn(db: Db, { turnId, edited }: Work): string | undefined {
  return db.value<string>(
    `SELECT substr(body ->> 'content', 1, 300) FROM jobs CROSS JOIN pending_messages call ON job_id = jobs.id
     CROSS JOIN payloads ON message_id = call.id
     WHERE jobs.turn_id = ? AND action = 'edit' AND label LIKE '%plans_%.md' AND body ->> 'content' NOT NULL`,
    edited ? null : (turnId ?? null),
  );
}

/** The trunk has many tasks, where another branch is one. */
export function isShared(db: Db, projectId: number, branch: string | null): boolean {
  return branch === null || isTrunk(findCheckout(getProject(db, projectId)?.path ?? ''), branch);
}
