import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Db } from '../db/db.ts';
import { laterWords } from '../recall/last-word.ts';
import type { Search } from '../search/search.ts';
import type { Recap, RecapBranch, RecapConversation, RecapLine } from '../contract/recap.ts';
import type { Parsed } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { oneLine } from '../text/text.ts';
import { mendedErrorIn } from '../tool-calls/facts.ts';
import { commitFinder } from './commits.ts';
import { linesFor } from './lines.ts';
import { looseEndsOf } from './loose-ends.ts';
import { type Piece, piecesOf } from '../stories/pieces.ts';
import { lastWorkBefore, type Reading, unsummarizedIn, workIn } from './turns.ts';
import { isShared, type Work } from '../stories/work.ts';

export async function recap(core: Core, search: Search, { full, ...asked }: Parsed<'recap'>): Promise<Recap> {
  const until = asked.until ?? core.clock.now();
  const period = { ...asked, until, since: asked.since ?? startOfDay(until + 1, -7) };
  if (period.since > until) throw new Refusal('The period starts after it ends. Give an earlier start or a later end.');
  const { work, since } = await workIn(core, period);
  const commitsOf = commitFinder(core, period);
  const pace = pacer(core.db);
  const pieces = piecesOf(work.filter(isTurn));
  const pieceOf = new Map(pieces.flatMap((piece) => piece.turns.map((turn) => [turn, piece] as const)));
  const conversations = new Map(pieces.map((piece) => [piece, conversationOf(core.db, piece)]));
  const projects: Recap['projects'] = [];
  for (const ofProject of largestFirst(work, ({ projectId }) => projectId)) {
    const branches: RecapBranch[] = [];
    for (const ofBranch of largestFirst(ofProject, (one) => (pieceOf.get(one) ?? one).branch)) {
      const name = (pieceOf.get(ofBranch[0]) ?? ofBranch[0]).branch;
      const commits = commitsOf(name, ofBranch);
      const own = new Set(ofBranch.flatMap((turn) => pieceOf.get(turn) ?? []));
      branches.push({
        ...(await factsOf(core, search, name, ofBranch, { commits, pace })),
        conversations: [...own].flatMap((piece) => conversations.get(piece) ?? []),
        commits,
      });
    }
    projects.push({ id: ofProject[0].projectId, name: ofProject[0].project, branches });
  }
  const unsummarized = unsummarizedIn(core.db, period);
  const earlierAt = work.length > 0 ? null : lastWorkBefore(core.db, period);
  const told = { since, until, projects, full, unsummarized, earlierAt, shortened: since > period.since };
  const lines = await linesFor(core, told, pieces, pace);
  for (const [piece, conversation] of conversations) conversation.lines = lines.get(piece) ?? [];
  return told;
}

/** A memory that the user corrected stands in for its turn, whose summary it has retired. */
function isTurn({ kind, type }: Work): boolean {
  return kind === 'summary' || (type !== 'decision' && type !== 'gotcha');
}

function conversationOf(db: Db, { turns }: Piece): RecapConversation {
  const sessionId = turns[0].sessionId ?? '';
  const { title = '', agent = '' } =
    db
      .sql<{ title: string; agent: string }>(
        `SELECT ${SHOWN_TITLE} AS title, agent FROM conversations WHERE session_id = ?`,
      )
      .get(sessionId) ?? {};
  return { sessionId, title, agent, turns: turns.length, files: filesIn(turns), lines: [] };
}

async function factsOf(
  core: Core,
  search: Search,
  name: string | null,
  work: [Work, ...Work[]],
  reading: Reading,
): Promise<Omit<RecapBranch, 'conversations' | 'commits'>> {
  const { db } = core;
  const [{ at: firstAt, projectId }] = work;
  const lineOf = ({ id, at }: Work, text: string): RecapLine => ({ memoryId: id, at, text });
  const settled: Record<string, RecapLine[]> = { decision: [], gotcha: [] };
  for (const memory of work.filter((one) => !isTurn(one))) {
    await reading.pace();
    settled[memory.type ?? '']?.push(
      lineOf(memory, oneLine(memory.title, 200) + laterWords(core, search, memory).text),
    );
  }
  const turns = work.filter(({ kind }) => kind === 'summary');
  return {
    name,
    firstAt,
    lastAt: work.at(-1)?.at ?? firstAt,
    files: filesIn(turns),
    decisions: settled.decision ?? [],
    deadEnds: settled.gotcha ?? [],
    mended: turns.flatMap((turn) => turn.facts.filter(mendedErrorIn).map((fact) => lineOf(turn, oneLine(fact, 200)))),
    ...(await looseEndsOf(core, turns, isShared(db, projectId, name), reading)),
  };
}

function filesIn(turns: Work[]): number {
  return new Set(turns.flatMap(({ files }) => files)).size;
}

/** Groups of work, those with the most turns and edits first. */
function largestFirst(work: Work[], keyOf: (work: Work) => unknown): [Work, ...Work[]][] {
  const sizeOf = (group: Work[]): number => group.reduce((sum, { size }) => sum + 1 + size, 0);
  return ([...Map.groupBy(work, keyOf).values()] as [Work, ...Work[]][]).sort((a, b) => sizeOf(b) - sizeOf(a));
}
