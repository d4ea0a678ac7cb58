// Which earlier turns are given for a prompt.
import type { Memory } from '../contract/memory.ts';
import { DAY } from '../core/clock.ts';
import { getMemory } from '../memory/read.ts';
import { NO_REPLY } from '../observer/local/summary.ts';
import { terms } from '../search-engine/terms.ts';
import { type Scene } from './items.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';
import type { Asking, Relevant } from './relevance.ts';
import { isOvertakenAnswer, reworksOf } from './later-work.ts';
import { type ScoredTurn, scoredTurns } from './turn-scores.ts';

/** The scores that the first turn for a prompt needs, and any other. */
const BAR = { first: 1.8, further: 3.2 };
/** A match is distinct if at most so many turns have it. It then needs no other sign. */
const DISTINCT = { turns: 3, coverage: 0.5, likeness: 0.5 };
/** Among so many candidates or more, a distinct match must have this much of the prompt. */
const CROWD = { turns: 10, coverage: 0.75 };
/** Once the best few are known or outdated, the next best is seldom any good. */
const TRIED = 5;
/** A change that its own conversation reworked is given for this long, unless nothing else matches as it does. */
const REWORKED_FOR = DAY;

/** Best first. With a `file`, only turns that changed it. */
export function* relevantTurns(scene: Scene, projectId: number, asking: Asking, file?: string): Generator<Relevant> {
  const { core } = scene;
  const scored = scoredTurns(scene, projectId, asking, file);
  const distinct = file ? [] : distinctOf(scored, terms(asking.words).length);
  for (const [place, turn] of scored.entries()) {
    const { match, signs, score } = turn;
    const isDistinct = distinct.includes(turn);
    if (!isDistinct && (place >= TRIED || score < BAR.first || (match.gains.size < 2 && !isAboutIt(turn)))) continue;
    const memory = getMemory(core.db, turn.id);
    if (!memory || !mayBeGiven(core, memory) || isOvertakenAnswer(core.db, memory)) continue;
    if (!isDistinct && hasLittleToSay(scene, memory)) continue;
    yield {
      memory,
      about: turn.about,
      isSure: isDistinct || score >= BAR.further,
      why: [
        match.matched.length > 0 && `Shares ${match.matched.length} telling words with the prompt`,
        match.matched.length === 0 && 'Is about what this conversation is about',
        signs.names > 0 && 'names the same code',
        signs.sameBranch > 0 && 'on this branch',
        signs.touched > 0 && 'about the same files',
      ]
        .filter(Boolean)
        .join('; '),
    };
  }
}

/** A turn that was cut short has no account to give, and one that its conversation moved on from has an old one. */
function hasLittleToSay({ core }: Scene, turn: Memory): boolean {
  if (turn.narrative === NO_REPLY) return true;
  return core.clock.now() - turn.at > REWORKED_FOR && reworksOf(core.db, turn).length > 0;
}

/** The turns that have much of a prompt of `asked` terms, if they are few. */
function distinctOf(scored: ScoredTurn[], asked: number): ScoredTurn[] {
  const isAlike = ({ match }: ScoredTurn): boolean => (match.similarity ?? 0) >= DISTINCT.likeness;
  const strong = scored.filter(
    (turn) => Math.max(turn.match.coverage, turn.match.matched.length / asked) >= DISTINCT.coverage || isAlike(turn),
  );
  const standsOut = ({ match, signs }: ScoredTurn): boolean =>
    scored.length < CROWD.turns ||
    (match.coverage >= CROWD.coverage && signs.titleWords > 0 && match.matched.length > 1);
  return strong.length > DISTINCT.turns
    ? []
    : strong.filter((turn) => isAlike(turn) || (standsOut(turn) && isAboutIt(turn)));
}

/** One ordinary word that a long turn happens to have is not enough. */
function isAboutIt({ match, signs: { titleWords, names } }: ScoredTurn): boolean {
  if ((match.similarity ?? 0) >= DISTINCT.likeness) return true;
  return match.matched.length > 1
    ? titleWords > 0 || match.coverage > 0.75
    : titleWords > 0 && (names > 0 || match.coverage > 0.75);
}
