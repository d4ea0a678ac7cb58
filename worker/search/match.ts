import { EVIDENCE_KINDS, type ResultKind } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { byScore } from '../search-engine/arrange.ts';
import { hasFacet } from '../search-engine/filter.ts';
import type { Postings } from '../search-engine/postings.ts';
import { parseQuery } from '../search-engine/query.ts';
import { rank } from '../search-engine/rank.ts';
import { totalWeight } from '../search-engine/score.ts';
import { trim } from '../text/text.ts';
import { indexNewest, isWaiting } from './backlog.ts';
import { entriesOf } from './entries.ts';
import { kindFacet } from './facets.ts';
import { filterOf } from './filters.ts';

export interface Match {
  /** A memory's id, or a message's for the evidence kinds. */
  id: number;
  kind: ResultKind;
  score: number;
  /** The share of the text's terms that the row has, weighted by their rarity: 0 to 1. */
  coverage: number;
  /** Those terms, as `terms` gives them. */
  matched: string[];
}

export interface MatchOptions {
  projectId: number;
  kinds: ResultKind[];
  limit: number;
}

/** Only so many terms are looked up, and these are at the ends of a text. */
const MAX_TEXT = 4000;

/** The rows of a project that share most with a text. It is quick enough for a hook, and quotes mean nothing in it. */
export function match(
  core: Core,
  postings: Postings,
  text: string,
  { projectId, kinds, limit }: MatchOptions,
): Match[] {
  const { db } = core;
  indexNewest(db, { evidence: EVIDENCE_KINDS.some((kind) => kinds.includes(kind)) });
  const query = { ...parseQuery(trim(text, MAX_TEXT)), phrases: [] };
  const { hits, terms } = rank(db, postings, { query, filter: filterOf(core, { projectId, kinds }), limit });
  const wanted = totalWeight(terms.filter(({ whole }) => !whole)) || 1;
  return hits
    .sort(byScore)
    .filter(({ row }) => !isKeptOut(core, { sessionId: row.conversation }))
    .filter(({ row }) => !isWaiting(db, row.key) || entriesOf(db, [row.key]).size > 0)
    .flatMap(({ row, score, counts }) => {
      const matched = terms.filter(({ whole }, index) => !whole && counts[index]);
      const found = { id: Math.abs(row.key), score, coverage: totalWeight(matched) / wanted };
      return kinds
        .filter((kind) => hasFacet(row, kindFacet(kind)))
        .map((kind) => ({ ...found, kind, matched: matched.map((term) => term.text) }));
    })
    .slice(0, limit);
}
