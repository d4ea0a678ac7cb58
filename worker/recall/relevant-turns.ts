import { latestCalls } from '../conversations/calls.ts';
import { typedPrompts } from '../conversations/prompts.ts';
import { DAY } from '../core/clock.ts';
import { livedThrough } from '../receipts/given.ts';
import { terms } from '../search-engine/terms.ts';
import type { Match } from '../search/match.ts';
import { head } from '../text/text.ts';
import { branchIn } from './branch-work.ts';
import type { Scene } from './items.ts';
import { type Asking, type Candidate, candidatesOf, type Relevant } from './relevance.ts';
import { isOvertakenAnswer, sequelsOf } from './sequels.ts';
import { allTermsOf, namesIn, subjectOf } from './subject.ts';

// Which earlier turns bear on a prompt. There are many, each long and like its neighbours, so words alone do not tell.

/** What each sign adds to a turn's score. Rounded from a logistic fit to the replay benchmark's labels. */
const WEIGHTS = {
  /** It is on this branch or the one that this was cut from, and half if this is the trunk, which it may have reached. */
  inReach: 1.1,
  sameBranch: 0.3,
  /** Identifiers, files and tickets of the prompt that it names, up to two. */
  names: 0.6,
  /** The rarity of the words that it shares with the prompt; of those in its title and request; and their share of the prompt. */
  words: 0.7,
  titleWords: 0.5,
  coverage: 1.7,
  likeness: 3,
  /** Later prompts are mostly about what the agent has just said. */
  early: 1,
  firstPrompt: 0.5,
  /** The share that it has of the words of the conversation's first prompt, and of the branch's name. */
  opening: 0.6,
  branchName: 0.7,
  /** The share of its files that this conversation has turned to. */
  touched: 0.8,
  /** These three are logarithms: of its conversation's turns that match too, its length, and its age in days. */
  neighbours: 0.5,
  length: 0.45,
  age: -0.25,
};
type Signs = Record<keyof typeof WEIGHTS, number>;

/** The scores that the first turn for a prompt needs, and any other. */
const BAR = { first: 7, further: 7.7 };
/** The likeness of meaning that is usual between turns of one project. */
const USUAL_LIKENESS = 0.4;
/** A match is distinct if at most so many turns have it. It then needs no other sign. */
const DISTINCT = { turns: 3, coverage: 0.5, likeness: 0.5 };
/** Among so many candidates or more, a distinct match must have this much of the prompt. */
const CROWD = { turns: 10, coverage: 0.75 };
/** A change that its own conversation reworked is trusted for this long. */
const REWORKED_FOR = 7 * DAY;
const PER_CONVERSATION = 2;
const LOOKED_AT = { turns: 20, prompts: 30, calls: 150 };

/** Best first. With a `file`, only turns that changed it. */
export function relevantTurns(scene: Scene, projectId: number, asking: Asking, file?: string): Relevant[] {
  const { core, recipient } = scene;
  const candidates = candidatesOf(scene, asking, {
    projectId,
    kinds: ['summary'],
    limit: LOOKED_AT.turns,
    file,
  }).filter(({ memory }) => !recipient || !livedThrough(core.db, recipient, memory));
  if (candidates.length === 0) return [];
  const signsOf = signReader(scene, asking, candidates);
  const asked = terms(asking.words).length;
  const strong = candidates.filter(
    ({ match }) =>
      Math.max(match.coverage, match.matched.length / asked) >= DISTINCT.coverage ||
      (match.similarity ?? 0) >= DISTINCT.likeness,
  );
  const ranked = candidates
    .map((candidate) => {
      const signs = signsOf(candidate);
      const score = Object.entries(WEIGHTS).reduce(
        (sum, [sign, weight]) => sum + weight * signs[sign as keyof Signs],
        0,
      );
      const standsOut =
        candidates.length < CROWD.turns ||
        (candidate.match.coverage >= CROWD.coverage && signs.titleWords > 0 && candidate.match.matched.length > 1) ||
        (candidate.match.similarity ?? 0) >= DISTINCT.likeness;
      const isDistinct =
        !file &&
        standsOut &&
        strong.length <= DISTINCT.turns &&
        strong.includes(candidate) &&
        isAboutIt(candidate.match, signs);
      return { ...candidate, signs, score, isDistinct };
    })
    .filter(({ match, signs }) => match.matched.length > 1 || isAboutIt(match, signs))
    .filter(({ score, isDistinct }) => isDistinct || score >= BAR.first)
    .filter(({ memory, isDistinct }) => {
      const sequels = sequelsOf(core.db, memory);
      const isTrusted = sequels.length === 0 || isDistinct || core.clock.now() - memory.at < REWORKED_FOR;
      return isTrusted && !isOvertakenAnswer(memory, sequels);
    })
    .sort((a, b) => b.score - a.score);
  return ranked
    .filter(
      (one) => ranked.filter(({ memory }) => memory.sessionId === one.memory.sessionId).indexOf(one) < PER_CONVERSATION,
    )
    .map(({ memory, match, signs, score, isDistinct }) => ({
      memory,
      isSure: isDistinct || score >= BAR.further,
      why: [
        `Shares ${match.matched.length} telling words with the prompt`,
        signs.names > 0 && 'names the same code',
        signs.sameBranch > 0 && 'on this branch',
        signs.touched > 0 && 'about the same files',
      ]
        .filter(Boolean)
        .join('; '),
    }));
}

/** One ordinary word that a long turn happens to have is not enough. */
function isAboutIt(match: Match, { titleWords, names }: Signs): boolean {
  if ((match.similarity ?? 0) >= DISTINCT.likeness) return true;
  return match.matched.length > 1
    ? titleWords > 0 || match.coverage > 0.75
    : titleWords > 0 && (names > 0 || match.coverage > 0.75);
}

function signReader(
  { core, recipient, root }: Scene,
  asking: Asking,
  all: Candidate[],
): (candidate: Candidate) => Signs {
  const { db } = core;
  const sessionId = recipient?.sessionId ?? '';
  const { branch, shared, parent } = branchIn(root);
  const names = namesIn(asking.text);
  const prompts = typedPrompts(db, sessionId, LOOKED_AT.prompts);
  const opening = subjectOf(head(prompts.at(-1)?.text ?? asking.text, 600));
  const branchName = shared ? [] : subjectOf(branch?.split('/').at(-1) ?? '');
  const touched = latestCalls(db, sessionId, ['read', 'edit'], LOOKED_AT.calls).map(({ label }) => label);
  const shareOf = (wanted: string[], has: (one: string) => boolean, atLeast: number): number =>
    wanted.filter(has).length / Math.max(atLeast, wanted.length);
  return ({ match, memory }) => {
    const { title, narrative, sections, files } = memory;
    const inTitle = allTermsOf(`${title} ${head(sections?.request ?? '', 200)}`);
    const inText = allTermsOf([title, narrative, sections?.request, ...files].join(' '));
    const rarityOf = (counts: (term: string) => boolean): number =>
      Math.log1p(
        match.matched.reduce((sum, term, index) => sum + (counts(term) ? (match.rarities[index] ?? 0) : 0), 0),
      );
    return {
      inReach: [branch, parent, null].includes(memory.branch) || branch === null ? 1 : Number(shared) / 2,
      sameBranch: Number(!shared && memory.branch === branch),
      names: Math.min(2, names.filter((name) => inText.has(name)).length),
      words: rarityOf(() => true),
      titleWords: rarityOf((term) => inTitle.has(term)),
      coverage: match.coverage,
      likeness: (match.similarity ?? USUAL_LIKENESS) - USUAL_LIKENESS,
      early: Number(prompts.length <= 2),
      firstPrompt: Number(prompts.length <= 1),
      opening: shareOf(opening, (term) => inText.has(term), 3),
      branchName: shareOf(branchName, (term) => inText.has(term), 2),
      touched: shareOf(files, (path) => touched.includes(path), 2),
      neighbours: Math.log(all.filter((other) => other.memory.sessionId === memory.sessionId).length),
      length: Math.log1p(Math.min(1000, narrative.length)),
      age: Math.log1p(Math.max(0, core.clock.now() - memory.at) / DAY),
    };
  };
}
