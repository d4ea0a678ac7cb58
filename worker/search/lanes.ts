import { EVERY } from './documents.ts';
import { anyOf, narrowed, type Filter } from './filter.ts';
import type { Query, Term } from './query.ts';
import type { Store } from './schema.ts';

export interface WeightedTerm extends Term {
  /** Its inverse document frequency among the documents that pass the filter. */
  weight: number;
}

export interface Shortlist {
  terms: WeightedTerm[];
  ids: number[];
  lanes: ('all-terms' | 'any-term')[];
}

interface Postings {
  term: WeightedTerm;
  ids: number[];
  /** Only its newest documents were read. */
  common: boolean;
}

/** A term in more documents than this, and in more than this share of them, is common. */
const COMMON = { documents: 1500, share: 0.015 };
/** The rarest terms of a long query choose the shortlist. The rest only count in its ranking. */
const LEADING_TERMS = 12;

/**
 * The documents worth ranking: the newest that have all the terms, and those whose terms weigh most.
 * FTS5's own ranking would score every document of every term, so its cost grows with the commonest word.
 */
export function shortlist(store: Store, query: Query, filter: Filter, size: number): Shortlist {
  const index = new Reader(store, query, filter);
  const total = index.estimate(`"${EVERY}"`);
  const weigh = (term: Term, documents: number): WeightedTerm => {
    const having = Math.min(documents, total);
    return { ...term, weight: Math.log(1 + (total - having + 0.5) / (having + 0.5)) };
  };
  const leading =
    query.terms.length <= LEADING_TERMS ? undefined : rarest(query.terms, (term) => index.estimate(matchOf(term)));
  const postings = query.terms.map((term): Postings => {
    const counted = leading?.get(term);
    if (counted && !counted.leads) return { term: weigh(term, counted.documents), ids: [], common: false };
    const ids = index.newest(matchOf(term), index.cap);
    const documents = index.plain ? index.extrapolate(ids.length, ids.at(-1)) : index.estimate(matchOf(term));
    return { term: weigh(term, documents), ids, common: ids.length === index.cap };
  });

  const weights = new Map<number, number>();
  const add = (ids: Iterable<number>, weight: number): void => {
    for (const id of ids) weights.set(id, (weights.get(id) ?? 0) + weight);
  };
  const rare = postings.filter(({ ids, common }) => ids.length > 0 && !common);
  const anyRare = `(${rare.map(({ term }) => matchOf(term)).join(' OR ')})`;
  for (const { ids, term } of rare) add(ids, term.weight);
  const enough = weights.size >= size;
  for (const { ids, term } of postings.filter(({ common }) => common)) {
    const withRare = rare.length > 0 ? index.newest(`${matchOf(term)} AND ${anyRare}`, index.cap) : [];
    add(enough ? withRare : new Set([...ids, ...withRare]), term.weight);
  }

  const parts = query.terms.filter(({ whole }) => !whole);
  const complete = parts.length > 0 && !leading ? index.newest(parts.map(matchOf).join(' AND '), size) : [];
  return {
    terms: postings.map(({ term }) => term),
    ids: [...new Set([...complete, ...heaviest(weights, size)])],
    lanes: leading ? ['any-term'] : ['all-terms', 'any-term'],
  };
}

/** Reads lists of ids from FTS5, each at a bounded cost. */
class Reader {
  /** The most ids that are read for one term. */
  readonly cap: number;
  /** No date or phrase narrows the lists, so they also tell how common a term is. */
  readonly plain: boolean;
  readonly #store: Store;
  readonly #filter: Filter;
  readonly #phrases: string[][];
  readonly #ids: { first: number; last: number };

  constructor(store: Store, { phrases }: Query, filter: Filter) {
    this.#store = store;
    this.#filter = filter;
    this.#phrases = phrases.map(({ parts }) => parts);
    this.#ids = {
      first: store.value<number>('SELECT min(id) FROM search_documents') ?? 0,
      last: store.value<number>('SELECT max(id) FROM search_documents') ?? 0,
    };
    this.cap = Math.max(COMMON.documents, Math.round((this.#ids.last - this.#ids.first) * COMMON.share));
    this.plain = phrases.length === 0 && filter.since === undefined && filter.until === undefined;
  }

  newest(match: string, limit: number): number[] {
    const { since = null, until = null } = this.#filter;
    const required = [...new Set(this.#phrases.flat())].slice(0, LEADING_TERMS).map((part) => `"${part}"`);
    const list = this.#store.value<string>(
      `SELECT json_group_array(id) FROM (SELECT search_terms.rowid AS id FROM search_terms ${
        this.plain
          ? 'WHERE'
          : `CROSS JOIN search_documents document ON document.id = search_terms.rowid
             WHERE at BETWEEN coalesce(@since, at) AND coalesce(@until, at)
               AND NOT EXISTS (SELECT 1 FROM json_each(@phrases) WHERE NOT instr(document.terms, value)) AND`
      } search_terms MATCH @match ORDER BY search_terms.rowid DESC LIMIT @limit)`,
      {
        match: narrowed([match, ...required].join(' AND '), this.#filter),
        phrases: JSON.stringify(this.#phrases.map((parts) => ` ${parts.join(' ')} `)),
        limit,
        since,
        until,
      },
    );
    return JSON.parse(list ?? '[]') as number[];
  }

  /** How many documents match. Past a sample, it is judged by how far back that sample reaches. */
  estimate(match: string): number {
    const sample = this.#store
      .sql<{ count: number; oldest: number }>(
        `SELECT count(*) AS count, min(rowid) AS oldest
         FROM (SELECT rowid FROM search_terms WHERE search_terms MATCH ? ORDER BY rowid DESC LIMIT ${COMMON.documents})`,
      )
      .get(narrowed(match, this.#filter));
    return this.extrapolate(sample?.count ?? 0, sample?.oldest, COMMON.documents);
  }

  extrapolate(count: number, oldest = 0, cap = this.cap): number {
    const { first, last } = this.#ids;
    return count < cap ? count : (count * (last - first + 1)) / (last - oldest + 1);
  }
}

function matchOf({ forms, prefix }: Term): string {
  return prefix === undefined ? anyOf(forms) : `(${anyOf(forms)} OR "${prefix}"*)`;
}

function rarest(terms: Term[], count: (term: Term) => number): Map<Term, { documents: number; leads: boolean }> {
  const counted = terms.map((term) => ({ term, documents: count(term) }));
  counted.sort((a, b) => (a.documents || Infinity) - (b.documents || Infinity) || 0);
  return new Map(counted.map(({ term, documents }, rank) => [term, { documents, leads: rank < LEADING_TERMS }]));
}

/** Ties go to the ids that were added first, which are the newest. */
function heaviest(weights: Map<number, number>, size: number): number[] {
  const bar = Float64Array.from(weights.values()).sort().at(-size) ?? 0;
  const above: number[] = [];
  const level: number[] = [];
  for (const [id, weight] of weights) {
    if (weight > bar) above.push(id);
    else if (weight === bar) level.push(id);
  }
  return [...above, ...level].slice(0, size);
}
