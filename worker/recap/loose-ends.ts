import type { RecapBranch, RecapLine } from '../contract/recap.ts';
import { isPrivateTurnAfter, promptsAfter } from '../conversations/prompts.ts';
import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { CHANGED_FILES, SHARES_A_FILE } from '../memory/shared-files.ts';
import { isQuestion, plain, sentencesOf } from '../observer/local/prose.ts';
import { NO_REPLY } from '../observer/local/summary.ts';
import { oneLine } from '../text/text.ts';
import { checksIn, failingCommandIn } from '../tool-calls/facts.ts';
import { replyOf, turnsBehindTitle, type Work, workOf } from '../stories/work.ts';
import type { Reading } from './turns.ts';

const LENGTH = 330;
const QUOTED = 170;
/** Courtesy, or a question about the past, leaves nothing to do. */
const COURTESY =
  /^(?:was|were|did) |\b(?:anything|any (?:other|specific|questions)|make sense|else|help|me to commit)\b/i;
/** How many of the turns that came later on a branch are read. */
const LATER = 200;

interface Later {
  facts: string;
  sharesFile: number;
  changes: number;
}

/** What a branch's turns left failing or open, as things stand today: work after the recap's period counts too. */
export async function looseEndsOf(
  core: Core,
  turns: Work[],
  isShared: boolean,
  { commits, pace }: Reading,
): Promise<Pick<RecapBranch, 'failing' | 'open'>> {
  const { db } = core;
  const failing = new Map<string, RecapLine>();
  const open: RecapLine[] = [];
  for (const turn of turns) {
    await pace();
    const listed = (turn.sections?.nextSteps ?? '').split('\n').filter((step) => step.trim());
    const isLast = !wentOn(db, turn);
    const steps = listed.length === 0 && isLast ? unansweredIn(core, turn, isShared) : listed;
    if (steps.length === 0) continue;
    const later = laterOnBranch(db, turn);
    const passed = later.some(({ facts }) => (JSON.parse(facts) as string[]).some((fact) => checksIn(fact).length > 0));
    // A branch that is one task's moves on with any change. The trunk has many tasks, and each has its files.
    const overtaken = !isLast || later.some(({ changes, sharesFile }) => (isShared ? sharesFile : changes));
    for (const step of steps) {
      const line = { memoryId: turn.id, at: turn.at, text: oneLine(step.replace(/^\s*[-*] /, ''), LENGTH) };
      const command = failingCommandIn(step);
      if (command && !passed) failing.set(command, line);
      const wasCommitted = /\bcommit\b/i.test(step) && commits.some(({ at }) => at > turn.at);
      if (!command && !overtaken && !wasCommitted) open.push(line);
    }
  }
  return { failing: [...failing.values()], open };
}

/** The request that a conversation's last turn gave no reply to, or the question that its reply ends on. */
function unansweredIn(core: Core, turn: Work, isShared: boolean): string[] {
  const { db } = core;
  const { sessionId, edited, narrative, prompt, files } = turn;
  if (edited) return [];
  if (narrative === NO_REPLY)
    return files.length > 0 || madeCalls(db, turn) ? [] : [`No reply to “${oneLine(prompt, QUOTED)}”`];
  const end = replyOf(db, turn).slice(-600);
  const [before = '', question = ''] = ['', ...sentencesOf(plain(end.trim().split('\n').at(-1) ?? ''))].slice(-2);
  if (!isQuestion(question) || COURTESY.test(question)) return [];
  const both = `${before} ${question}`.trim();
  const asked = oneLine(both.length <= QUOTED ? both : question.replace(/^(?:\d+\.|-) /, ''), QUOTED);
  // The trunk's name does not say what the question is about, and a choice between options says it nowhere.
  const title =
    isShared &&
    turnsBehindTitle(db, sessionId).every((id) => workOf(core, id)?.edited === false) &&
    db.value<string>(`SELECT ${SHOWN_TITLE} FROM conversations WHERE session_id = ?`, sessionId);
  const about = title || (/\boption \w\b|\b(?:this|that)\b/i.test(asked) && prompt);
  return [`The agent asked: “${asked}”${about ? `, about “${oneLine(about, 120)}”` : ''}`];
}

function madeCalls(db: Db, { turnId }: Work): boolean {
  return Boolean(db.value('SELECT 1 FROM jobs WHERE turn_id = ? AND calls > 0', turnId ?? null));
}

function laterOnBranch(db: Db, { id, projectId, branch, at, sessionId }: Work): Later[] {
  return db
    .sql<Later>(
      `SELECT facts, ${CHANGED_FILES} AS changes, ${SHARES_A_FILE} AS sharesFile
       FROM memories WHERE project_id = @projectId AND at > @at AND (branch IS @branch OR session_id = @sessionId)
         AND kind = 'summary' AND deleted_at IS NULL ORDER BY at LIMIT ${LATER}`,
    )
    .all({ id, projectId, branch, at, sessionId });
}

/** Any later turn counts, also one that left no summary: "no, leave it" closes an offer. */
function wentOn(db: Db, { turnId, sessionId, at }: Work): boolean {
  if (turnId !== undefined) return promptsAfter(db, turnId, 1).length > 0 || isPrivateTurnAfter(db, turnId);
  return Boolean(
    db.value("SELECT 1 FROM memories WHERE session_id = ? AND kind = 'summary' AND at > ?", sessionId, at),
  );
}
