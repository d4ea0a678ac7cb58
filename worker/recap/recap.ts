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
import { lastWorkBefore, unsummarizedIn, type Work, workIn } from './turns.ts';

/** Lines of text, blank ones included: two screens. Only a first line for each branch may go past it. */
const ROOM = 84;
/** A conversation's further lines must be this clear and worth this much, and each is worth less than the one before. */
const FURTHER = { least: 4.5, clarity: 2.2, step: 1.2 };

/** A line that waits for room. */
interface Offer extends Highlight {
  conversation: RecapConversation;
  /** It is the best of its branch, which is always told. */
  leads?: boolean;
}

export async function recap(core: Core, { full, ...asked }: Parsed<'recap'>): Promise<Recap> {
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
      const own: Offer[] = [];
      const conversations: RecapConversation[] = [];
      for (const turns of Map.groupBy(ofBranch.filter(isTurn), ({ sessionId }) => sessionId).values()) {
        await pace();
        const conversation = conversationOf(core, turns);
        const untold = highlightsOf(core.db, turns).filter(
          ({ line }) => !commits.some(({ subject }) => subject === line.text),
        );
        conversations.push(conversation);
        own.push(
          ...untold
            .map((highlight, place) => offerOf(highlight, place, conversation, full))
            .filter((offer) => offer !== undefined),
        );
      }
      own.sort(byWorth);
      offers.push(...own.map((offer, index) => ({ ...offer, leads: index === 0 })));
      branches.push({ ...factsOf(core, ofBranch), conversations, commits });
    }
    projects.push({ id: ofProject[0].projectId, name: ofProject[0].project, branches });
  }
  const unsummarized = unsummarizedIn(core.db, period);
  const earlierAt = work.length > 0 ? null : lastWorkBefore(core.db, period);
  return fill({ since, until, projects, full, unsummarized, earlierAt, shortened: since > period.since }, offers);
}

/** Every conversation's first line goes before any second one. */
function offerOf(
  highlight: Highlight,
  place: number,
  conversation: RecapConversation,
  full: boolean,
): Offer | undefined {
  if (place === 0) return { ...highlight, conversation, worth: highlight.worth + (conversation.files > 0 ? 6 : 3) };
  const worth = highlight.worth - FURTHER.step * Math.log2(place + 1);
  return full || (worth >= FURTHER.least && highlight.clarity >= FURTHER.clarity)
    ? { ...highlight, conversation, worth }
    : undefined;
}

/** Gives the room that is left to the lines that are worth most. */
function fill(recap: Recap, offers: Offer[]): Recap {
  const leading = offers.filter(({ leads }) => leads);
  const others = offers.filter(({ leads }) => !leads).sort(byWorth);
  const room = recap.full ? Infinity : Math.max(0, ROOM - recapLines(recap).length - leading.length);
  const told = [...leading, ...others.slice(0, room)].sort((a, b) => a.line.at - b.line.at);
  for (const { conversation, line } of told) conversation.lines.push(line);
  return recap;
}

/** A memory that the user corrected stands in for its turn, whose summary it has retired. */
function isTurn({ kind, type }: Work): boolean {
  return kind === 'summary' || (type !== 'decision' && type !== 'gotcha');
}

function conversationOf({ db }: Core, turns: Work[]): RecapConversation {
  const sessionId = turns[0]?.sessionId ?? '';
  const { title = '', agent = '' } =
    db
      .sql<{ title: string; agent: string }>('SELECT title, agent FROM conversations WHERE session_id = ?')
      .get(sessionId) ?? {};
  return { sessionId, title, agent, turns: turns.length, files: filesIn(turns), lines: [] };
}

function factsOf({ db }: Core, work: [Work, ...Work[]]): Omit<RecapBranch, 'conversations' | 'commits'> {
  const [{ branch: name, at: firstAt, projectId }] = work;
  const lineOf = ({ id, at }: Work, text: string): RecapLine => ({ memoryId: id, at, text: oneLine(text, 200) });
  const ofType = (type: Work['type']): RecapLine[] =>
    work.filter((memory) => memory.type === type).map((memory) => lineOf(memory, memory.title));
  const turns = work.filter(({ kind }) => kind === 'summary');
  const isShared = name === null || isTrunk(findCheckout(getProject(db, projectId)?.path ?? ''), name);
  return {
    name,
    firstAt,
    lastAt: work.at(-1)?.at ?? firstAt,
    files: filesIn(turns),
    decisions: ofType('decision'),
    deadEnds: ofType('gotcha'),
    mended: turns.flatMap((turn) => turn.facts.filter(mendedErrorIn).map((fact) => lineOf(turn, fact))),
    ...looseEndsOf(db, turns, isShared),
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
