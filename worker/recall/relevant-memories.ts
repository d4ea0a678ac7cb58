import type { Memory } from '../contract/memory.ts';
import { currentInLine, getMemory } from '../memory/read.ts';
import { terms } from '../search-engine/terms.ts';
import type { Match } from '../search/match.ts';
import { type Scene } from './items.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';
import { type Asking, type Relevant } from './relevance.ts';

// Which of the memories that someone wrote on purpose bear on a prompt. Each is short and about one thing.

/** The closeness that the best match needs if its words are not enough, and how far another may trail it. */
const CLOSE = { bar: 0.55, trailing: 0.12 };

interface Candidate {
  match: Match;
  memory: Memory;
  /** Of what matched, which may be a memory that this one replaced. */
  title: string;
}

/** Best first. */
export function relevantMemories(scene: Scene, projectId: number, asking: Asking): Relevant[] {
  const asked = terms(asking.words);
  const candidates = candidatesOf(scene, projectId, asking);
  const best = Math.max(0, ...candidates.map(({ match }) => closeness(match) ?? 0));
  const relevant = candidates.flatMap(({ match, memory, title }) => {
    const close = closeness(match) ?? best;
    if (sharesWords(match, asked, terms(title)) && close >= best - CLOSE.trailing)
      return { match, memory, why: `Shares ${match.matched.length} telling words with the prompt` };
    return closeness(match) === best && best >= CLOSE.bar
      ? { match, memory, why: 'Close to the prompt in meaning' }
      : [];
  });
  return relevant
    .filter(({ match }) => match.score >= (relevant[0]?.match.score ?? 0) / 2)
    .map(({ memory, match, why }) => ({ memory, about: match.gains, why, isSure: true }));
}

function candidatesOf({ core, search }: Scene, projectId: number, { words, meaning }: Asking): Candidate[] {
  if (!words) return [];
  return search
    .match(words, { projectId, kinds: ['observation', 'note'], retired: true, limit: 10, meaning })
    .flatMap((match) => {
      const matched = getMemory(core.db, match.id);
      const memory = matched?.current ? matched : getMemory(core.db, currentInLine(core.db, match.id) ?? 0);
      return matched && memory && mayBeGiven(core, memory) ? { match, memory, title: matched.title } : [];
    });
}

/**
 * Either the memory has most of what the prompt is about, or the prompt names what the memory is about: in one
 * breath, and in words that are not common in the project. One shared word is never enough.
 */
function sharesWords({ matched, coverage }: Match, asked: string[], title: string[]): boolean {
  if (matched.length < 2) return false;
  const places = asked.flatMap((term, place) => (title.includes(term) ? place : []));
  if (coverage >= 0.5 && (places.length > 0 || matched.length > 2)) return true;
  if (places.length >= Math.max(2, 0.6 * asked.length)) return true;
  const together = places.some((place) => places.includes(place + 1));
  const averageWords = coverage * asked.length;
  return together && places.length >= title.length / 3 && averageWords >= 1.5;
}

/** Likeness of meaning, helped by shared words. Undefined without vectors. */
function closeness({ similarity, coverage, matched }: Match): number | undefined {
  return similarity === undefined ? undefined : similarity + 0.6 * coverage + 0.03 * Math.min(5, matched.length);
}
