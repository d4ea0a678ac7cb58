import { byConversation, diversified } from './arrange.ts';
import { admits, type Filter } from './filter.ts';
import { shortlist, type WeightedTerm } from './lanes.ts';
import type { Query } from './query.ts';
import type { Store } from './schema.ts';
import { rowsOf, scoreRows, type Hit } from './score.ts';
import { similarities } from './vectors.ts';

export interface Request {
  query: Query;
  filter: Filter;
  limit: number;
  /** Whether whole conversations compete. */
  grouped: boolean;
  /** The query's vector and the ids of its likely neighbours, if a model is running. */
  meaning?: { vector: Float32Array; neighbours: number[] };
}

export interface Ranking {
  /** Best first. There are more than the limit, since the caller may pass over some. */
  hits: Hit[];
  terms: WeightedTerm[];
  lanes: ('all-terms' | 'any-term' | 'rescore' | 'neighbours')[];
}

/** Scores are summed, not ranks: fusing ranks lets a weak lane drag down a strong one. */
const MEANING_WEIGHT = 1.5;
/** Unrelated texts are seldom more alike than this. */
const MIN_SIMILARITY = 0.25;
/** A document without a vector is taken to be as alike as is usual for one that matches as well. */
const USUAL_SIMILARITY = 0.5;

/** How many documents each lane puts forward. A conversation is judged by many of its documents. */
export function shortlistSize({ limit, grouped }: Pick<Request, 'limit' | 'grouped'>): number {
  return grouped ? 300 + limit * 5 : 40 + limit * 3;
}

export function rank(store: Store, request: Request): Ranking {
  const { query, filter, grouped, meaning } = request;
  const { terms, ids, lanes } = shortlist(store, query, filter, shortlistSize(request));
  const all = [...new Set([...ids, ...(meaning?.neighbours ?? [])])];
  const rows = rowsOf(store, all).filter((row) => admits(filter, row));
  let hits = scoreRows(rows, terms);
  if (meaning) hits = rescored(hits, similarities(store, all, meaning.vector));
  return {
    hits: grouped ? byConversation(hits, terms) : diversified(hits),
    terms,
    lanes: meaning ? [...lanes, 'rescore', 'neighbours'] : lanes,
  };
}

function rescored(hits: Hit[], cosines: Map<number, number>): Hit[] {
  return hits.flatMap((hit) => {
    const similarity = cosines.get(hit.row.id) ?? USUAL_SIMILARITY * Math.min(1, hit.score);
    if (hit.score === 0 && similarity < MIN_SIMILARITY) return [];
    return { ...hit, score: hit.score + MEANING_WEIGHT * Math.max(0, similarity) };
  });
}
