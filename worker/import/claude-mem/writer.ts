import { promptingOf } from '../../agents/claude/prompts.ts';
import { extendSpan, type StoredConversation } from '../../conversations/conversations.ts';
import { occurrenceOf } from '../../conversations/occurrences.ts';
import { titleIfUntitled } from '../../conversations/titles.ts';
import { latestTurn } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import { admit } from '../../ingest/admission.ts';
import { ingestPrompt } from '../../ingest/prompt.ts';
import { jobsWhere, transition } from '../../jobs/jobs.ts';
import { addSource, insertMemory, type MemoryContent } from '../../memory/store.ts';
import { deletionOf, memoryOfUid } from '../../memory/versions.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { ensureProject, findProject } from '../../projects/projects.ts';
import { cleanText } from '../../text/clean.ts';
import { keyOf, oneLine } from '../../text/text.ts';
import type { ImportRun } from '../kit/importer.ts';
import type { FolderFinder } from './folders.ts';
import type { Row } from './rows.ts';

/** Where a row of claude-mem belongs. `sessionId` is the agent's own, so a transcript joins the same conversation. */
export interface Source {
  sessionId: string;
  project: string;
}

/** Stores claude-mem's rows, each at most once and under the same rules as what is captured. */
export class ClaudeMemWriter {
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
    const origin = {
      sessionId,
      agent: conversation.agent,
      cwd: conversation.folder,
      at,
      branch: 'HEAD',
      importId: this.#importId,
    };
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

    // claude-mem does not record whether a person typed it.
    const ingested = ingestPrompt(core, { ...origin, ...promptingOf(text), untyped: true });
    if (!ingested.ok) return;
    const [job] = jobsWhere(db, 'open AND id = (SELECT job_id FROM pending_messages WHERE id = ?)', ingested.id);
    if (job) transition(core, job, 'done');
  }

  memory(source: Source, row: Row<'observations' | 'session_summaries'>, content: MemoryContent): void {
    const core = this.#core;
    const { db } = core;
    const { sessionId } = source;
    const at = row.created_at_epoch;
    const kind = content.type === null ? 'summary' : 'observation';
    const uid = `claude-mem-${keyOf(`${kind} ${row.id} ${at}`)}`;
    if (!content.title || isKeptOut(core, { keys: [uid] }) || memoryOfUid(db, uid) || deletionOf(db, [uid])) return;
    const conversation = this.#conversation(source, at);
    const promptAt = this.#promptTimes.get(`${row.prompt_number} ${sessionId}`);
    if (!conversation || isKeptOut(core, { turn: latestTurn(db, sessionId, at) })) return;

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
    extendSpan(db, sessionId, [at]);
    if (conversation.agent === 'claude-mem') titleIfUntitled(db, sessionId, title);
  }

  /** Undefined if the user keeps it out. */
  #conversation({ sessionId, project }: Source, at: number): StoredConversation | undefined {
    const core = this.#core;
    const { db } = core;
    if (isKeptOut(core, { capturedAt: at })) return undefined;
    const { folder, root, ...identity } = this.#folders.place(project, sessionId);
    // Its name for the project may be excluded, so that stands in for the folder that the agent was in.
    const admitted = admit(core, { sessionId, agent: 'claude-mem', startFolder: folder, cwd: project }, at, () => {
      const joins =
        findProject(db, { ...identity, path: identity.path ?? (folder || null) }) ?? findProject(db, identity);
      const projectId = (): number =>
        identity.path === null && joins !== undefined ? joins : ensureProject(db, identity);
      return { project: identity, root, joins, projectId };
    });
    return typeof admitted === 'string' ? undefined : admitted;
  }
}
