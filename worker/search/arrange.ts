import type { WeightedTerm } from './lanes.ts';
import { saturated, totalWeight, type Hit } from './score.ts';

const MINOR_WEIGHT = 0.85;
/** What each better hit of the same thread leaves of a minor document's score. */
const ECHO_WEIGHT = 0.6;
const CONVERSATION_WEIGHT = 1;

/** Best first, and the newer of two equals. */
export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || b.row.at - a.row.at || b.row.id - a.row.id;
}

/** Ranks hits so that one event does not fill the list. A minor document that repeats a better one is left out. */
export function diversified(hits: Hit[]): Hit[] {
  const threads = new Map<number | null, number>();
  const said = new Set<string>();
  return hits
    .map((hit) => (hit.row.minor ? { ...hit, score: hit.score * MINOR_WEIGHT } : hit))
    .sort(byScore)
    .flatMap((hit) => {
      const { thread, minor, terms } = hit.row;
      const better = thread === null ? 0 : (threads.get(thread) ?? 0);
      if (minor && said.has(terms)) return [];
      threads.set(thread, better + 1);
      if (!minor) return hit;
      said.add(terms);
      return { ...hit, score: hit.score * ECHO_WEIGHT ** Math.min(better, 2) };
    })
    .sort(byScore);
}

/** Ranks by conversation: to each hit's score is added that of its conversation, read as one document. */
export function byConversation(hits: Hit[], terms: WeightedTerm[]): Hit[] {
  const full = totalWeight(terms) || 1;
  return [...Map.groupBy(hits, ({ row }) => row.conversation ?? row.id).values()]
    .flatMap((members) => {
      const whole = terms.reduce((sum, { weight }, index) => {
        const threads = new Set(members.filter(({ counts }) => counts[index]).map(({ row }) => row.thread ?? -row.id));
        return sum + weight * saturated(threads.size);
      }, 0);
      return members.map((hit) => ({ ...hit, score: hit.score + (CONVERSATION_WEIGHT * whole) / full }));
    })
    .sort(byScore);
}
