import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Db } from '../db/db.ts';
import { laterWords } from '../recall/last-word.ts';
import type { Search } from '../search/search.ts';
import type { Recap, RecapBranch, RecapConversation, RecapLine } from '../contract/recap.ts';
import { recapLines } from '../contract/recap-text.ts';
import type { Parsed } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { getProject } from '../projects/projects.ts';
import { findCheckout, isTrunk } from '../projects/git.ts';
import { oneLine } from '../text/text.ts';
import { mendedErrorIn } from '../tool-calls/facts.ts';
import { commitFinder } from './commits.ts';
import { byWorth, type Highlight, highlightsOf } from './highlights.ts';
import { looseEndsOf } from './loose-ends.ts';
import { lastWorkBefore, type Reading, unsummarizedIn, type Work, workIn } from './turns.ts';

/** Lines of text, blank ones included: two screens. Only a first line for each branch may go past it. */
const ROOM = 84;
const QUIET = 12;
/** A conversation's further lines must be this clear and worth this much, and each is worth less than the one before. */
const FURTHER = { least: 4.5, clarity: 2.2, step: 1.2 };

/** A line that waits for room. */
interface Offer extends Highlight {
  conversation: RecapConversation;
  /** The best of each branch leads, and is always told. A minor one is told only if all are. */
  rank: 'leading' | 'major' | 'minor';
}

export async function recap(core: Core, search: Search, { full, ...asked }: Parsed<'recap'>): Promise<Recap> {
  const until = asked.until ?? core.clock.now();
  const period = { ...asked, until, since: asked.since ?? startOfDay(until + 1, -7) };
  if (period.since > until) throw new Refusal('The period starts after it ends. Give an earlier start or a later end.');
  const { work, since } = await workIn(core, period);
  const commitsOf = commitFinder(core, period);
  const pace = pacer(core.db);
  const offers: Offer[] = [];
  const projects: Recap['projects'] = [];
  for (const ofProject of largestFirst(work, ({ projectId }) => projectId)) {
    const branches: RecapBranch[] = [];
    for (const ofBranch of largestFirst(ofProject, ({ branch }) => branch)) {
      const commits = commitsOf(ofBranch);
      const { conversations, offered } = await conversationsIn(core.db, ofBranch, { commits, pace });
      offers.push(...offered);
      branches.push({ ...(await factsOf(core, search, ofBranch, { commits, pace })), conversations, commits });
    }
    projects.push({ id: ofProject[0].projectId, name: ofProject[0].project, branches });
  }
  const unsummarized = unsummarizedIn(core.db, period);
  const earlierAt = work.length > 0 ? null : lastWorkBefore(core.db, period);
  return fill({ since, until, projects, full, unsummarized, earlierAt, shortened: since > period.since }, offers);
}

/** A branch's conversations, still without lines, and the lines that they offer. */
async function conversationsIn(
  db: Db,
  work: Work[],
  { commits, pace }: Reading,
): Promise<{ conversations: RecapConversation[]; offered: Offer[] }> {
  const conversations: RecapConversation[] = [];
  const offered: Offer[] = [];
  for (const turns of Map.groupBy(work.filter(isTurn), ({ sessionId }) => sessionId).values()) {
    await pace();
    const conversation = conversationOf(db, turns);
    const highlights = await highlightsOf(db, turns, pace);
    const untold = highlights.filter(
      ({ line }) => line.objection || !commits.some(({ subject }) => subject === line.text),
    );
    conversations.push(conversation);
    offered.push(...untold.map((highlight, place) => offerOf(highlight, place, conversation)));
  }
  const [best] = offered.sort(byWorth);
  if (best) best.rank = 'leading';
  return { conversations, offered };
}

/** Every conversation's first line goes before any second one. */
function offerOf(highlight: Highlight, place: number, conversation: RecapConversation): Offer {
  const worth = highlight.worth + (place > 0 ? -FURTHER.step * Math.log2(place + 1) : conversation.files > 0 ? 6 : 3);
  const isMinor = place > 0 && (worth < FURTHER.least || highlight.clarity < FURTHER.clarity);
  return { ...highlight, conversation, worth, rank: isMinor ? 'minor' : 'major' };
}

/** Gives the room that is left to the lines that are worth most. A quiet period is told whole. */
function fill(recap: Recap, offers: Offer[]): Recap {
  const ranked = (rank: Offer['rank']): Offer[] => offers.filter((offer) => offer.rank === rank).sort(byWorth);
  const room = ROOM - recapLines(recap).length - ranked('leading').length;
  const isWhole = recap.full || offers.length <= QUIET;
  const told = isWhole ? offers : [...ranked('leading'), ...ranked('major').slice(0, Math.max(0, room))];
  for (const { conversation, line } of told.toSorted((a, b) => a.line.at - b.line.at)) conversation.lines.push(line);
  return recap;
}

/** A memory that the user corrected stands in for its turn, whose summary it has retired. */
function isTurn({ kind, type }: Work): boolean {
  return kind === 'summary' || (type !== 'decision' && type !== 'gotcha');
}

function conversationOf(db: Db, turns: Work[]): RecapConversation {
  const sessionId = turns[0]?.sessionId ?? '';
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
  work: [Work, ...Work[]],
  reading: Reading,
): Promise<Omit<RecapBranch, 'conversations' | 'commits'>> {
  const { db } = core;
  const [{ branch: name, at: firstAt, projectId }] = work;
  const lineOf = ({ id, at }: Work, text: string): RecapLine => ({ memoryId: id, at, text });
  const settled: Record<string, RecapLine[]> = { decision: [], gotcha: [] };
  for (const memory of work.filter((one) => !isTurn(one))) {
    await reading.pace();
    settled[memory.type ?? '']?.push(
      lineOf(memory, oneLine(memory.title, 200) + laterWords(core, search, memory).text),
    );
  }
  const turns = work.filter(({ kind }) => kind === 'summary');
  const isShared = name === null || isTrunk(findCheckout(getProject(db, projectId)?.path ?? ''), name);
  return {
    name,
    firstAt,
    lastAt: work.at(-1)?.at ?? firstAt,
    files: filesIn(turns),
    decisions: settled.decision ?? [],
    deadEnds: settled.gotcha ?? [],
    mended: turns.flatMap((turn) => turn.facts.filter(mendedErrorIn).map((fact) => lineOf(turn, oneLine(fact, 200)))),
    ...(await looseEndsOf(db, turns, isShared, reading)),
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
