import type { ForgetTarget, WhyStaying } from '../contract/forget.ts';
import { Refusal } from '../contract/rpc.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { summariesOf, turnsOf } from '../memory/turn-fate.ts';
import type { Erasure } from '../privacy/erasures.ts';
import { getProject } from '../projects/projects.ts';
import { callsNaming, memoriesBorrowingFrom, memoriesHolding, messagesHolding, wordingOf } from './copies.ts';

export interface Plan extends Erasure {
  /** The memories that are touched, and stay. */
  staying: Map<number, WhyStaying>;
}

interface Standing {
  kind: string;
  /** The user wrote, edited or pinned it. */
  curated: number;
  quoted: number;
  /** The local observer's memories are passages of their turn. */
  local: number;
}

/** Works out what goes with the target. It only reads, and lets hooks through. */
export async function planErasure(core: Core, target: ForgetTarget): Promise<Plan> {
  refuseUnknown(core.db, target);
  const planner = new Planner(core, target);
  await planner.takeWholes();
  await planner.takeNamed();
  await planner.takeCopies();
  return planner.finish();
}

function refuseUnknown(db: Db, { memoryIds, messageIds, sessionId, projectId }: ForgetTarget): void {
  if (memoryIds.length + messageIds.length === 0 && sessionId === undefined && projectId === undefined)
    throw new Refusal('Name a memory, a piece of evidence, a conversation or a project to forget.');
  for (const id of memoryIds)
    if (!db.value('SELECT 1 FROM memories WHERE id = ?', id)) throw new Refusal(`There is no memory ${id}.`);
  for (const id of messageIds)
    if (!db.value('SELECT 1 FROM pending_messages WHERE id = ?', id)) throw new Refusal(`There is no evidence e${id}.`);
  if (sessionId !== undefined && !findConversation(db, sessionId))
    throw new Refusal(`There is no conversation ${sessionId}.`);
  if (projectId !== undefined && !getProject(db, projectId)) throw new Refusal(`There is no project ${projectId}.`);
}

class Planner {
  readonly #core: Core;
  readonly #db: Db;
  readonly #target: ForgetTarget;
  readonly #pace: () => Promise<void>;
  readonly #last: Pick<Erasure, 'lastJob' | 'lastMemory'>;
  readonly #conversations = new Set<string>();
  readonly #turns = new Set<number>();
  /** The turns that lose any of their text. */
  readonly #touchedTurns = new Set<number>();
  readonly #messages = new Set<number>();
  readonly #memories = new Set<number>();
  readonly #staying = new Map<number, WhyStaying>();

  constructor(core: Core, target: ForgetTarget) {
    this.#core = core;
    this.#db = core.db;
    this.#target = target;
    this.#pace = pacer(core.db);
    this.#last = core.db.row(
      'SELECT (SELECT coalesce(max(id), 0) FROM jobs) AS lastJob, (SELECT coalesce(max(id), 0) FROM memories) AS lastMemory',
    );
  }

  /** A conversation that also worked in other projects loses only its turns in this one. */
  async takeWholes(): Promise<void> {
    const db = this.#db;
    const { sessionId = null, projectId = null } = this.#target;
    if (sessionId !== null) this.#conversations.add(sessionId);
    const sessions = db.values<string>(
      `SELECT session_id FROM conversations WHERE project_id = @projectId
       UNION SELECT session_id FROM turns WHERE filed_project = @projectId`,
      { projectId },
    );
    await this.#each(sessions, (one) => {
      const turns = db
        .sql<{ id: number; here: number }>(
          `SELECT id, coalesce(filed_project, project_id) = ? AS here FROM conversations CROSS JOIN turns USING (session_id)
           WHERE session_id = ? AND EXISTS (SELECT 1 FROM jobs WHERE turn_id = turns.id)`,
        )
        .all(projectId, one);
      if (turns.every(({ here }) => here)) this.#conversations.add(one);
      else for (const { id, here } of turns) if (here) this.#takeTurn(id);
    });

    const memories = db.values<number>(
      'SELECT id FROM memories WHERE project_id = ? UNION ALL SELECT id FROM memories WHERE session_id = ?',
      projectId,
      sessionId,
    );
    await this.#each(memories, (id) => {
      if (this.#standsElsewhere(id)) this.#staying.set(id, 'also-elsewhere');
      else this.#memories.add(id);
    });
  }

  /** A memory takes the turns that it came of, or its section of a note. Evidence takes what was made of it. */
  async takeNamed(): Promise<void> {
    const db = this.#db;
    const { memoryIds, messageIds } = this.#target;
    await this.#each(memoryIds, (id) => {
      this.#memories.add(id);
      const sources = db
        .sql<{ jobId: number; turnId: number; kind: string }>(
          'SELECT id AS jobId, turn_id AS turnId, kind FROM memory_sources CROSS JOIN jobs ON id = job_id WHERE memory_id = ?',
        )
        .all(id);
      for (const { jobId, turnId, kind } of sources) {
        if (kind === 'notes') this.#takeJob(jobId);
        else this.#takeTurn(turnId);
      }
      // What the agent saved has no source, and is of the turn that was running.
      if (sources.length === 0) for (const turnId of turnsOf(db, id)) this.#takeTurn(turnId);
    });
    await this.#each(messageIds, (id) => {
      this.#takeMessage(id);
      // Every job of a turn is shown its prompts and its reply. A rule rests on its own prompt alone.
      const made = db.values<number>(
        `SELECT memory_id FROM pending_messages message CROSS JOIN jobs USING (turn_id)
         CROSS JOIN memory_sources source ON source.job_id = jobs.id CROSS JOIN memories ON memories.id = memory_id
         WHERE message.id = ? AND (jobs.id = message.job_id OR message.kind IN ('prompt', 'turn_end') AND quote IS NULL)`,
        id,
      );
      for (const memoryId of made) {
        if (this.#standing(memoryId)?.curated) this.#staying.set(memoryId, 'same-source');
        else this.#memories.add(memoryId);
      }
    });
  }

  async takeCopies(): Promise<void> {
    const core = this.#core;
    const wording = wordingOf(this.#db, this.#target.memoryIds);
    if (wording) {
      await this.#each(await messagesHolding(core, wording), (id) => this.#takeMessage(id));
      await this.#each(await memoriesHolding(core, wording), (id) => {
        const { kind, curated } = this.#standing(id) ?? {};
        const isTwin = kind === 'summary' || this.#staying.get(id) === 'same-source';
        if (isTwin && !curated) this.#memories.add(id);
        else this.#staying.set(id, 'same-words');
      });
    }
    await this.#each([...this.#touchedTurns], (turnId) => {
      for (const id of memoriesBorrowingFrom(this.#db, turnId)) {
        if (this.#standing(id)?.curated) this.#staying.set(id, 'same-words');
        else this.#memories.add(id);
      }
    });
    const goes = (kind: 'memory' | 'message', id: number): boolean =>
      kind === 'memory' ? this.#memories.has(id) : this.#messages.has(id) || this.#isInWhole(id);
    await this.#each(await callsNaming(core, goes), (id) => this.#isInWhole(id) || this.#messages.add(id));
  }

  async finish(): Promise<Plan> {
    await this.#each([...this.#memories], (id) => {
      const replaced = this.#db.values<number>(
        `SELECT old.id FROM memories old CROSS JOIN memories new ON new.id = old.superseded_by
         WHERE old.superseded_by = ? AND old.retired_at IS NOT NULL AND new.superseded_by IS NULL`,
        id,
      );
      for (const old of replaced) this.#staying.set(old, 'replaced');
    });
    return {
      ...this.#last,
      projectId: this.#target.projectId,
      conversations: [...this.#conversations],
      turns: [...this.#turns],
      messages: [...this.#messages].sort((a, b) => a - b),
      memories: [...this.#memories].sort((a, b) => a - b),
      staying: new Map([...this.#staying].filter(([id]) => !this.#memories.has(id))),
    };
  }

  #takeTurn(turnId: number): void {
    this.#turns.add(turnId);
    this.#touchedTurns.add(turnId);
    for (const jobId of this.#db.values<number>('SELECT id FROM jobs WHERE turn_id = ?', turnId)) this.#takeJob(jobId);
  }

  #takeJob(jobId: number): void {
    const ids = this.#db.values<number>(
      "SELECT id FROM pending_messages WHERE job_id = ? AND kind <> 'tool_result'",
      jobId,
    );
    for (const id of ids) if (!this.#isInWhole(id)) this.#messages.add(id);
    this.#takeRetellings(this.#memoriesOf(jobId));
  }

  #takeMessage(id: number): void {
    const message = this.#db
      .sql<{ id: number; turnId: number; jobId: number | null }>(
        `SELECT coalesce(call.id, part.id) AS id, part.turn_id AS turnId, part.job_id AS jobId FROM pending_messages part
         LEFT JOIN pending_messages call ON part.kind = 'tool_result' AND call.kind = 'tool_use'
           AND call.session_id = part.session_id AND call.tool_use_id = part.tool_use_id
         WHERE part.id = ?`,
      )
      .get(id);
    if (!message || this.#isInWhole(id)) return;
    this.#messages.add(message.id);
    this.#touchedTurns.add(message.turnId);
    this.#takeRetellings([...summariesOf(this.#db, message.turnId), ...this.#memoriesOf(message.jobId)]);
  }

  /** Of the memories whose evidence goes, those that only retell it go too. */
  #takeRetellings(memoryIds: number[]): void {
    for (const id of memoryIds) {
      const { kind, curated, quoted, local } = this.#standing(id) ?? {};
      if (!curated && (kind === 'summary' || (local && !quoted))) this.#memories.add(id);
      else this.#staying.set(id, 'same-source');
    }
  }

  /** A rule that was typed again, or what the user has made their own, outlives one of its sources. */
  #standsElsewhere(id: number): boolean {
    const { curated, quoted } = this.#standing(id) ?? {};
    if (!curated && !quoted) return false;
    return this.#db
      .sql<{ sessionId: string; projectId: number }>(
        `SELECT session_id AS sessionId, project_id AS projectId FROM memory_sources CROSS JOIN jobs ON id = job_id
         WHERE memory_id = ?`,
      )
      .all(id)
      .some(({ sessionId, projectId }) => !this.#conversations.has(sessionId) && projectId !== this.#target.projectId);
  }

  #isInWhole(messageId: number): boolean {
    return this.#conversations.has(
      this.#db.value('SELECT session_id FROM pending_messages WHERE id = ?', messageId) ?? '',
    );
  }

  #memoriesOf(jobId: number | null): number[] {
    return this.#db.values<number>('SELECT memory_id FROM memory_sources WHERE job_id = ?', jobId);
  }

  #standing(id: number): Standing | undefined {
    return this.#db
      .sql<Standing>(
        `SELECT kind, pinned OR edited OR author = 'user' AS curated, quote IS NOT NULL AS quoted, author = 'local' AS local
         FROM memories WHERE id = ?`,
      )
      .get(id);
  }

  async #each<Item>(items: Item[], work: (item: Item) => unknown): Promise<void> {
    for (const item of items) {
      work(item);
      await this.#pace();
    }
  }
}
