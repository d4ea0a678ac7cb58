import { FOREIGN } from './inflections.ts';
import type { WeightedTerm } from './lanes.ts';
import type { Term } from './query.ts';
import type { Store } from './store.ts';

export interface Row {
  id: number;
  key: number;
  scope: number;
  conversation: string | null;
  thread: number | null;
  minor: number;
  at: number;
  facets: string;
  terms: string;
}

export interface Hit {
  row: Row;
  /** How often it has each term of the query. */
  counts: number[];
  /** What each term adds to its BM25. */
  gains?: number[];
  /** The cosine of the row and the query, if both have a vector. */
  similarity?: number;
  score: number;
}

/** BM25's saturation of repeats, and how much it holds a document's length against it. */
const K1 = 1.2;
const B = 0.5;
/** Neighbours in the query count extra when they are within this many characters in a document's terms. */
const NEAR = 24;
const NEAR_WEIGHT = 0.3;
/** What the all-terms lane gains over the any-term lane. */
const COMPLETE_GAIN = 1.5;
/** How many occurrences a word counts for if it has only a foreign stem in common with the query's. */
const INFLECTED = 0.7;

export function rowsOf(store: Store, ids: number[]): Row[] {
  return store
    .sql<[number, number, number, string | null, number | null, number, number, string, string]>(
      `SELECT document.id, document.key, scope, conversation, thread, minor, at, facets, terms
       FROM json_each(?) wanted CROSS JOIN search_documents document ON document.id = wanted.value`,
    )
    .raw()
    .all(JSON.stringify(ids))
    .map(([id, key, scope, conversation, thread, minor, at, facets, terms]) => {
      return { id, key, scope, conversation, thread, minor, at, facets, terms };
    });
}

export function rowOfKey(store: Store, key: number): Row | undefined {
  return rowsOf(store, store.values<number>('SELECT id FROM search_documents WHERE key = ?', key))[0];
}

/** BM25 with titles counted twice, plus proximity, as a share of what a document with each term once would get. */
export function scoreRows(rows: Row[], terms: WeightedTerm[]): Hit[] {
  const usualLength = rows.reduce((sum, row) => sum + lengthOf(row), 0) / rows.length;
  const full = totalWeight(terms) || 1;
  const needles = terms.map(needlesOf);
  return rows.map((row) => {
    const titleEnd = row.terms.indexOf('\n');
    const damping = 1 - B + (B * lengthOf(row)) / usualLength;
    const places = needles.map((forms) => placesOf(row.terms, forms));
    let score = 0;
    const gains: number[] = [];
    const counts = terms.map((term, index) => {
      const here = places[index] ?? [];
      const count =
        here.length + Number((here[0] ?? Infinity) < titleEnd) ||
        Number(term.partOf !== undefined && row.terms.includes(` ${term.partOf} `)) ||
        (hasForeignForm(row, term) ? INFLECTED : 0);
      score += gains[index] = term.weight * saturated(count / damping);
      if (areNear(places[index - 1] ?? [], here)) {
        score += NEAR_WEIGHT * Math.min(term.weight, terms[index - 1]?.weight ?? 0);
      }
      return count;
    });
    const complete = terms.every(({ whole }, index) => whole || counts[index]);
    return { row, counts, gains, score: (score / full) * (complete ? COMPLETE_GAIN : 1) };
  });
}

/** Whether the document is in another language, and has a word of this term's stem there. */
export function hasForeignForm(row: Row, { foreign = [] }: Term): boolean {
  const start = lengthOf(row);
  return row.terms[start + 2] === FOREIGN && foreign.some((stem) => row.terms.includes(` ${stem} `, start));
}

/** Without the foreign stems, which repeat the text. */
function lengthOf({ terms }: Row): number {
  return terms.lastIndexOf('\n');
}

/** 1 for one occurrence, and never more than 1 + K1. */
export function saturated(count: number): number {
  return (count * (K1 + 1)) / (count + K1);
}

export function totalWeight(terms: WeightedTerm[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0);
}

/** Each must follow a space, which is left out here: a search is slowest for the commonest first letter. */
function needlesOf({ forms, prefix }: WeightedTerm): string[] {
  if (prefix === undefined) return forms.map((form) => `${form} `);
  return [prefix, ...forms.filter((form) => !form.startsWith(prefix)).map((form) => `${form} `)];
}

/** Further repeats would hardly add to the score. */
const MAX_PLACES = 12;

function placesOf(terms: string, needles: string[]): number[] {
  const places: number[] = [];
  for (const needle of needles) {
    for (let at = terms.indexOf(needle); at >= 0 && places.length < MAX_PLACES; at = terms.indexOf(needle, at + 1)) {
      if (terms[at - 1] === ' ') places.push(at - 1);
    }
  }
  return places;
}

function areNear(first: number[], second: number[]): boolean {
  return first.some((a) => second.some((b) => Math.abs(a - b) <= NEAR));
}
