import { rarity } from './lanes.ts';
import { saturated, type Hit, type Row } from './score.ts';

const MINOR_WEIGHT = 0.85;
/** What each better hit of the same thread leaves of a minor document's score. */
const ECHO_WEIGHT = 0.6;

/** Best first, and the newer of two equals. */
export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || b.row.at - a.row.at || b.row.id - a.row.id;
}

/** How many of these rows `diversified` would keep. */
export function distinctTexts(rows: Row[]): number {
  return new Set(rows.map((row) => (row.minor ? row.terms : row.id))).size;
}

/** Ranks hits so that one event does not fill the list. A minor document that repeats a better one is left out. */
export function diversified<Found extends Hit>(hits: Found[]): Found[] {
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

/**
 * Ranks by conversation: to each hit's score is added that of its conversation, read as one document.
 * There a term counts once for each thread, and weighs by how few of the conversations have it.
 */
export function byConversation<Found extends Hit>(hits: Found[], termCount: number): Found[] {
  const conversations = [...Map.groupBy(hits, ({ row }) => row.conversation ?? row.id).values()].map((members) => ({
    members,
    counts: Array.from({ length: termCount }, (_, term) => {
      return new Set(members.filter(({ counts }) => counts[term]).map(({ row }) => row.thread ?? -row.id)).size;
    }),
  }));
  const weights = Array.from({ length: termCount }, (_, term) =>
    rarity(conversations.filter(({ counts }) => counts[term]).length, conversations.length),
  );
  const full = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return conversations
    .flatMap(({ members, counts }) => {
      const whole = weights.reduce((sum, weight, term) => sum + weight * saturated(counts[term] ?? 0), 0) / full;
      return members.map((hit) => ({ ...hit, score: hit.score + whole }));
    })
    .sort(byScore);
}
