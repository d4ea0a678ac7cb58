// Which threads a recap has room for.
import { recapLines } from '../contract/recap-text.ts';
import type { Recap, TurnLine } from '../contract/recap.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { CLARITY, highlightOf, type Highlight } from './highlights.ts';
import { Keywords } from './keywords.ts';
import { type Sequel, sequelOf } from './sequel.ts';
import { branchOf, isChange, onlyTests, type Thread, threadsOf } from './threads.ts';
import { isShared, type Reading, type Work } from './turns.ts';
import { isUpkeep, WRITTEN } from './wording.ts';

/** A thread's line, which waits for room. */
export interface Offer extends Highlight {
  sessionId: string;
  projectId: number;
  branch: string | null;
  opens: boolean;
  /** Upkeep, or too small to be told unless the period is quiet. */
  isMinor: boolean;
  /** Where not all fit, the highest are shown. */
  worth: number;
}

/** Lines of text, blank ones included: two screens. Only a first line for each branch may go past it. */
const ROOM = 84;
/** With no more changes than this, each is told. */
const QUIET = 12;
/** A conversation's last thread says how things were left. */
const LAST_WORD = 0.5;
/** Lines that share so much of their terms say the same. */
const ALIKE = 0.4;
/** What a line must be worth that is neither the best of its branch nor a topic of its own. */
const FURTHER = 8;

/** The lines to tell of these turns, in a recap that has all else. */
export async function linesFor(db: Db, recap: Recap, turns: Work[], pace: Reading['pace']): Promise<Offer[]> {
  const quiet = turns.filter(isChange).length <= QUIET;
  const branches = recap.projects.flatMap(({ id, branches: own }) =>
    own.map((branch) => ({ ...branch, projectId: id })),
  );
  const subjects = new Set(branches.flatMap(({ commits }) => commits.map(({ subject }) => subject)));
  // A commit has a line of its own.
  const offers = (await offersOf(db, turns, recap.full || quiet, pace)).filter(
    ({ line }) => line.objection || !subjects.has(line.text),
  );
  if (recap.full) return offers;
  if (quiet) return allThatStand(offers);
  const shared = branches.filter(({ projectId, name }) => isShared(db, projectId, name));
  const places = new Set(shared.map(({ projectId, name }) => placeOf({ projectId, branch: name })));
  return choose(
    offers.filter(({ isMinor: minor }) => !minor),
    ROOM - recapLines(recap).length - 2 * branches.length,
    places,
  );
}

function placeOf({ projectId, branch }: Pick<Offer, 'projectId' | 'branch'>): string {
  return `${projectId} ${branch}`;
}

/** A line for each thread of these turns, the most worthwhile first. */
async function offersOf(db: Db, turns: Work[], apart: boolean, pace: Reading['pace']): Promise<Offer[]> {
  const keywords = new Keywords();
  for (const turn of turns) {
    await pace();
    keywords.add(turn);
  }
  const after = laterChanges(turns);
  const sequel = (turn: Work): Sequel => sequelOf(db, turn, after(turn), (term) => keywords.isRare(term));
  const offers: Offer[] = [];
  for (const conversation of Map.groupBy(turns, ({ projectId, sessionId }) => `${projectId} ${sessionId}`).values()) {
    const [{ projectId, sessionId }] = conversation as [Work];
    const threads = threadsOf(conversation, apart).map((thread) => ({ thread, covers: keywords.of(thread) }));
    const title = apart ? undefined : titleOver(db, conversation);
    const fit = ({ covers, thread }: (typeof threads)[number]): number =>
      covers(title ?? '') + (thread.opens ? 0.3 : 0) - Number(thread.changes.every(onlyTests));
    const titled = threads.toSorted((a, b) => fit(b) - fit(a))[0]?.thread;
    for (const { thread, covers } of threads) {
      await pace();
      const highlight = highlightOf(db, thread, {
        covers,
        title: thread === titled ? title : undefined,
        sequelOf: sequel,
      });
      const worth = worthOf(thread, highlight) + (thread === threads.at(-1)?.thread ? LAST_WORD : 0);
      offers.push({
        ...highlight,
        sessionId: sessionId ?? '',
        projectId,
        branch: branchOf(thread),
        opens: thread.opens,
        isMinor: isMinor(thread, highlight),
        worth,
      });
    }
  }
  return (apart ? offers : withoutOvertaken(offers)).sort((a, b) => b.worth - a.worth);
}

/** Where the next line of a conversation takes away what it is about, that one has the last word: "hide it", then "remove it". */
function withoutOvertaken(offers: Offer[]): Offer[] {
  return offers.filter((offer, index) => {
    const next = offers[index + 1];
    if (
      next?.sessionId !== offer.sessionId ||
      !/\b(?:removed|reverted|dropped)\b/i.test(next.line.text) ||
      next.clarity < CLARITY.alone
    )
      return true;
    if (overlap(subjectOf(offer.line.text), subjectOf(next.line.text)) < ALIKE) return true;
    next.opens ||= offer.opens;
    return false;
  });
}

/** In a quiet period, every change is told, in words that no other line has. */
function allThatStand(offers: Offer[]): Offer[] {
  const told = offers.filter(({ opens, line }) => opens || namesWork(line));
  const alike = Map.groupBy(told, (offer) => `${placeOf(offer)} ${wordsOf(offer.line)} ${offer.line.objection}`);
  return [...alike.values()].flatMap((same) => same.slice(0, 1));
}

/** The best line of every branch, each topic of a branch that has many, and then the clear and large ones, while there is room. */
function choose(offers: Offer[], room: number, shared: Set<string>): Offer[] {
  const chosen = new Map<Offer, string[]>();
  for (const [best] of Map.groupBy(offers, placeOf).values()) if (best) chosen.set(best, subjectOf(wordsOf(best.line)));
  const clear = offers.filter(({ clarity }) => clarity >= CLARITY.least);
  // With few conversations, none is too small to tell.
  const isFew = offers.filter(({ opens }) => opens).length <= QUIET;
  const topics = clear.filter((offer) => offer.opens && (isFew || shared.has(placeOf(offer))));
  for (const offer of [
    ...topics,
    ...clear.filter(({ worth, opens, line }) => worth >= FURTHER && (opens || namesWork(line))),
  ]) {
    if (chosen.size >= room) break;
    const subject = subjectOf(wordsOf(offer.line));
    const repeats = [...chosen].some(
      ([other, told]) =>
        placeOf(other) === placeOf(offer) &&
        overlap(subject, told) >= (other.sessionId === offer.sessionId ? ALIKE : 2 * ALIKE),
    );
    if (!repeats) chosen.set(offer, subject);
  }
  return [...chosen.keys()];
}

function wordsOf({ text, outcome }: TurnLine): string {
  return `${text} ${outcome ?? ''}`;
}

/** A question in mid-conversation does not. */
function namesWork({ kind }: TurnLine): boolean {
  return kind !== 'discussed';
}

function isMinor({ turns, changes, opens }: Thread, { line, clarity }: Highlight): boolean {
  const written = changes.reduce((sum, { size }) => sum + size, 0);
  const isChore = isUpkeep((opens ? turns[0] : changes[0])?.prompt ?? '') && written < 24 && turns.length < 6;
  return !line.titled && (isChore ? clarity < WRITTEN || line.kind !== 'done' : clarity < CLARITY.least);
}

/** A turn's sequel is in its conversation, or in the next ones on its branch. */
function laterChanges(turns: Work[]): (turn: Work) => Work[] {
  const changes = turns.filter(isChange);
  const places = new Map(changes.map((turn, index) => [turn, index]));
  return (turn) => {
    const next = (places.get(turn) ?? changes.length) + 1;
    return changes
      .slice(next, next + 40)
      .filter(
        ({ projectId, sessionId, branch }) =>
          sessionId === turn.sessionId || (projectId === turn.projectId && branch === turn.branch),
      );
  };
}

function worthOf(thread: Thread, { line, clarity }: Highlight): number {
  const { turns, changes, opens } = thread;
  const written = changes.reduce((sum, { size, files }) => sum + size + files.length, 0);
  const named = subjectOf(branchOf(thread)?.split('/').at(-1) ?? '');
  const said = new Set(subjectOf(wordsOf(line)));
  const namesBranch = named.filter((term) => said.has(term)).length / Math.max(2, named.length);
  return (
    Math.min(clarity, WRITTEN) +
    Math.log2(1 + written + 2 * turns.length) +
    1.5 * namesBranch +
    (opens || line.titled ? 1.3 : 0) -
    (line.objection ? 2 : 0)
  );
}

/** The agent's title, if all that it describes is among these turns: none is older, corrected or taken back. */
function titleOver(db: Db, turns: Work[]): string | undefined {
  return db.value<string>(
    `SELECT agent_title FROM conversations WHERE session_id = @sessionId AND agent_title IS NOT NULL
       AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = @sessionId AND taken_back)
       AND NOT EXISTS (
         SELECT 1 FROM memories WHERE session_id = @sessionId AND kind = 'summary' AND at <= agent_title_at
           AND (edited OR id NOT IN (SELECT value FROM json_each(@ids))))`,
    { sessionId: turns[0]?.sessionId ?? null, ids: JSON.stringify(turns.map(({ id }) => id)) },
  );
}
