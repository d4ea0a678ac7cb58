import type { Core } from '../core/core.ts';
import { keyOf, oneLine } from '../core/text.ts';
import type { ImportRun } from '../imports/importer.ts';
import { wasCapturePaused } from '../ingest/capture-pause.ts';
import { cleanText } from '../ingest/clean.ts';
import { findConversation, insertConversation, type StoredConversation } from '../ingest/conversations.ts';
import { ingestPrompt } from '../ingest/prompt.ts';
import { occurrenceOf } from '../ingest/rows.ts';
import { latestTurn } from '../ingest/turns.ts';
import { addSource, insertMemory, type MemoryContent } from '../memory/store.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { ensureProject, findProject, getProject } from '../projects/projects.ts';
import { jobsWhere, transition } from '../queue/jobs.ts';
import type { FolderFinder } from './claude-mem-folders.ts';
import type { Row } from './claude-mem-rows.ts';
import { forgottenUntil, isForgottenKey } from './restore-marks.ts';

/** Where a row of claude-mem belongs. `sessionId` is the agent's own, so a transcript joins the same conversation. */
export interface Source {
  sessionId: string;
  project: string;
}

/** Stores claude-mem's rows, each at most once and under the same rules as what is captured. */
export class MovingIn {
  /** Memories added since progress was last reported. */
  added = 0;
  readonly #core: Core;
  readonly #importId: number;
  readonly #folders: FolderFinder;
  /** How often each text has been a prompt of each conversation. */
  readonly #occurrences = new Map<string, number>();
  /** When each numbered prompt of a conversation was typed. */
  readonly #promptTimes = new Map<string, number>();

  constructor({ core, importId }: ImportRun, folders: FolderFinder) {
    this.#core = core;
    this.#importId = importId;
    this.#folders = folders;
  }

  readonly clean = (text: string): string => cleanText(this.#core.settings, text).trim();

  /** claude-mem has summarized it already, so its job is done at once. */
  prompt(source: Source, { prompt_text: text, prompt_number, created_at_epoch: at }: Row<'user_prompts'>): void {
    const core = this.#core;
    const { db } = core;
    const { sessionId } = source;
    const conversation = sessionId ? this.#conversation(source, at) : undefined;
    if (!conversation) return;
    this.#promptTimes.set(`${prompt_number} ${sessionId}`, at);

    // A detached HEAD means that the branch is unknown. Without it, today's would be taken.
    const origin = { sessionId, cwd: conversation.folder, at, branch: 'HEAD', importId: this.#importId };
    // A hook or transcript keys the same prompt under a prompt id, which claude-mem does not keep.
    const [, textKey] = occurrenceOf(db, 'prompt', origin, this.clean(text)).key.split(':');
    const occurrence = (this.#occurrences.get(`${textKey} ${sessionId}`) ?? 0) + 1;
    this.#occurrences.set(`${textKey} ${sessionId}`, occurrence);
    const stored = db.value<number>(
      `SELECT count(*) FROM turns CROSS JOIN pending_messages ON turn_id = turns.id
       WHERE turns.session_id = ? AND kind = 'prompt' AND instr(tool_use_id, ?)`,
      sessionId,
      `:${textKey}:`,
    );
    // A prompt that was kept out left only its turn.
    const opened = db.value(
      `SELECT 1 FROM turns WHERE session_id = ? AND started_at = ?
       AND NOT EXISTS (SELECT 1 FROM pending_messages WHERE turn_id = turns.id AND kind = 'prompt')`,
      sessionId,
      at,
    );
    if ((stored ?? 0) >= occurrence || opened) return;

    const ingested = ingestPrompt(core, { ...origin, text });
    if (!ingested.ok) return;
    const [job] = jobsWhere(db, 'open AND id = (SELECT job_id FROM pending_messages WHERE id = ?)', ingested.id);
    if (job) for (const phase of ['extracting', 'merging', 'done'] as const) transition(core, job, phase);
  }

  memory(source: Source, row: Row<'observations' | 'session_summaries'>, content: MemoryContent): void {
    const core = this.#core;
    const { db } = core;
    const { sessionId } = source;
    const at = row.created_at_epoch;
    const kind = content.type === null ? 'summary' : 'observation';
    const uid = `claude-mem-${keyOf(`${kind} ${row.id} ${at}`)}`;
    if (!content.title || isForgottenKey(db, uid) || db.value('SELECT 1 FROM memories WHERE uid = ?', uid)) return;
    const conversation = this.#conversation(source, at);
    const promptAt = this.#promptTimes.get(`${row.prompt_number} ${sessionId}`);
    if (!conversation || latestTurn(db, sessionId, at)?.private) return;

    const title = oneLine(content.title, 300);
    const { projectId, root } = conversation;
    const memory = { ...content, title, uid, projectId, sessionId, root, branch: null, at };
    const id = insertMemory(core, { ...memory, kind, author: 'claude-mem' });
    this.added++;
    // Only a job that no observer ran is its source. A model's redoing of another would retire this memory.
    const job = db.value<number>(
      `SELECT jobs.id FROM turns CROSS JOIN jobs INDEXED BY jobs_by_turn ON turn_id = turns.id
       WHERE turns.session_id = ? AND turns.started_at = ? AND phase = 'done' AND observer IS NULL`,
      sessionId,
      promptAt ?? null,
    );
    if (job) addSource(db, id, job);
    db.sql(
      `UPDATE conversations SET last_at = max(last_at, @at), started_at = min(started_at, @at),
         title = iif(title = '' AND agent = 'claude-mem', @title, title) WHERE session_id = @sessionId`,
    ).run(memory);
  }

  /** Undefined if the user keeps it out. */
  #conversation({ sessionId, project }: Source, at: number): StoredConversation | undefined {
    const core = this.#core;
    const { db } = core;
    if (at <= forgottenUntil(db, sessionId) || wasCapturePaused(db, at)) return undefined;
    const known = findConversation(db, sessionId);
    if (known) return isExcluded(core, known, known.folder, project) ? undefined : known;

    const { folder, root, ...identity } = this.#folders.place(project, sessionId);
    const match =
      findProject(db, { ...identity, path: identity.path ?? (folder || null) }) ?? findProject(db, identity);
    const stored = match === undefined ? undefined : getProject(db, match);
    if (isExcluded(core, identity, folder) || (stored && isExcluded(core, stored))) return undefined;
    const projectId = identity.path === null && match !== undefined ? match : ensureProject(db, identity);
    insertConversation(db, { sessionId, agent: 'claude-mem', projectId, folder, root }, at);
    return findConversation(db, sessionId);
  }
}
