import { distinctTexts } from './arrange.ts';
import { admission, type Filter } from './filter.ts';
import { Lanes, type WeightedTerm } from './lanes.ts';
import type { Neighbours } from './neighbours.ts';
import type { Postings } from './postings.ts';
import type { Query } from './query.ts';
import type { Store } from './store.ts';
import { rowsOf, scoreRows, type Hit, type Row } from './score.ts';
import { similarities } from './vectors.ts';

export interface Meaning {
  /** The query's. */
  vector: Float32Array;
  neighbours: Neighbours;
}

export interface Request {
  query: Query;
  filter: Filter;
  /** How many results the caller wants. */
  limit: number;
  /** How many results these rows are good for. More are read while that is below the limit. */
  worth?: (rows: Row[]) => number;
  /** Whether whole conversations compete. */
  grouped?: boolean;
  meaning?: Meaning;
  /** Only the few closest in meaning are of use, and the signs find those easily. */
  closestOnly?: boolean;
}

interface Ranking {
  /** In no order, and several times the limit. */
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
/** Sign bits order neighbours only roughly, so many are measured. */
const NEIGHBOURS = { closest: 30, plain: 100, grouped: 200 };
/** The search for enough rows, as for a phrase of common words, ends after so many. */
const MAX_READ = 10_000;

/** Scores the documents that each lane puts forward. */
export function rank(store: Store, postings: Postings, request: Request): Ranking {
  const { query, filter, limit, grouped, meaning, closestOnly, worth = distinctTexts } = request;
  postings.refresh();
  const lanes = new Lanes(postings, query.terms, filter.scopes);
  const admits = admission(postings, filter, [...new Set(query.phrases.flatMap(({ parts }) => parts))]);
  const phrases = query.phrases.map(({ parts }) => ` ${parts.join(' ')} `);
  const read = (ids: number[]): Row[] =>
    rowsOf(store, ids).filter(({ terms }) => phrases.every((phrase) => terms.includes(phrase)));

  // A conversation is judged by many of its documents.
  const size = grouped ? 200 + limit * 5 : 20 + limit * 2;
  const rows: Row[] = [];
  for (let count = size; count < MAX_READ && query.terms.length > 0; count *= 3) {
    const ids = lanes.take(count, admits);
    rows.push(...read(ids));
    if (ids.length < count || worth(rows) >= limit) break;
  }
  const { terms } = lanes;
  if (!meaning) return { hits: scoreRows(rows, terms), terms, lanes: ['all-terms', 'any-term'] };

  const listed = new Set(rows.map(({ id }) => id));
  const near = meaning.neighbours
    .nearest(meaning.vector, NEIGHBOURS[grouped ? 'grouped' : closestOnly ? 'closest' : 'plain'] + limit, admits)
    .filter((id) => !listed.has(id));
  const cosines = similarities(store, [...listed, ...near], meaning.vector);
  rows.push(...read(near.filter((id) => (cosines.get(id) ?? 0) >= MIN_SIMILARITY)));
  const hits = scoreRows(rows, terms).map((hit) => {
    const similarity = cosines.get(hit.row.id);
    const alike = similarity ?? USUAL_SIMILARITY * Math.min(1, hit.score);
    return { ...hit, similarity, score: hit.score + MEANING_WEIGHT * Math.max(0, alike) };
  });
  return { hits, terms, lanes: ['all-terms', 'any-term', 'rescore', 'neighbours'] };
}
