import { facetToken, scopeToken } from '../search-engine/documents.ts';
import { rarity } from '../search-engine/lanes.ts';
import type { Meaning } from '../search-engine/rank.ts';
import { EVIDENCE_KINDS, type ResultKind } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { byScore } from '../search-engine/arrange.ts';
import { hasFacet } from '../search-engine/filter.ts';
import { countWithin, hasBit } from '../search-engine/id-list.ts';
import type { Postings } from '../search-engine/postings.ts';
import { parseQuery } from '../search-engine/query.ts';
import { rank } from '../search-engine/rank.ts';
import { totalWeight } from '../search-engine/score.ts';
import { trim } from '../text/text.ts';
import { indexNewest, isWaiting } from './backlog.ts';
import { entriesOf } from './entries.ts';
import { kindFacet, RETIRED } from './facets.ts';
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
  /** What each term that it has says for it, whole identifiers and `beside` too. One use of a very rare term is 1,
   * and of one half as rare a quarter. */
  gains: Map<string, number>;
  /** The cosine of the row and the text, if both have a vector. */
  similarity?: number;
}

export interface MatchOptions {
  projectId: number;
  kinds: ResultKind[];
  limit: number;
  /** Retired memories match too, as the first of the kinds. */
  retired?: boolean;
  /** Only rows about this file. */
  file?: string;
  meaning?: Meaning;
  /** Terms of the text's surroundings. They help in ranking, and are no part of `coverage` or `matched`. */
  beside?: string[];
}

/** Only so many terms are looked up, and these are at the ends of a text. */
const MAX_TEXT = 4000;
const BESIDE_SHARE = 0.6;
/** Among fewer rows, no term is known to be very rare. */
const ENOUGH_ROWS = 1000;

/** The rows of a project that share most with a text. It is quick enough for a hook, and quotes mean nothing in it. */
export function match(
  core: Core,
  postings: Postings,
  text: string,
  { projectId, kinds, limit, retired, file, meaning, beside = [] }: MatchOptions,
): Match[] {
  const { db } = core;
  indexNewest(db, { evidence: EVIDENCE_KINDS.some((kind) => kinds.includes(kind)) });
  // Lists settle only outside a transaction. Behind a long backlog, each hook would else read the same new ids again.
  if (db.connection.inTransaction) db.afterCommit(() => postings.refresh());
  const query = { ...parseQuery(trim(text, MAX_TEXT)), phrases: [] };
  for (const term of beside)
    if (!query.terms.some((own) => own.text === term))
      query.terms.push({ text: term, forms: [term], whole: true, share: BESIDE_SHARE });
  const filter = filterOf(core, { projectId, kinds, file });
  if (retired) filter.facets?.[0]?.push(RETIRED);
  const { hits, terms } = rank(db, postings, {
    query,
    filter,
    limit,
    meaning,
    closestOnly: true,
  });
  const wanted = totalWeight(terms.filter(({ whole }) => !whole)) || 1;
  const rarest = rarity(1, Math.max(ENOUGH_ROWS, postings.having([scopeToken(projectId)]).ids.length));
  return hits
    .sort(byScore)
    .filter(
      ({ row: { key, conversation: sessionId } }) =>
        !(key < 0 ? isMessageWithheld(core, { id: -key, sessionId }) : isKeptOut(core, { sessionId })),
    )
    .filter(({ row }) => !isWaiting(db, row.key) || entriesOf(db, [row.key]).size > 0)
    .flatMap(({ row, score, counts, gains, similarity }) => {
      const matched = terms.filter(({ whole }, index) => !whole && counts[index]);
      const found = {
        id: Math.abs(row.key),
        score,
        coverage: totalWeight(matched) / wanted,
        gains: new Map(
          terms.flatMap(({ text: term, weight, share = 1 }, index) =>
            counts[index] ? [[term, ((gains?.[index] ?? 0) * weight) / (share * rarest) ** 2]] : [],
          ),
        ),
        similarity,
      };
      return kinds
        .filter((kind, index) => hasFacet(row, kindFacet(kind)) || (index === 0 && hasFacet(row, RETIRED)))
        .map((kind) => ({ ...found, kind, matched: matched.map((term) => term.text) }));
    })
    .slice(0, limit);
}

export interface Mentions {
  /** How many prompts the project has. */
  prompts: number;
  /** For each term, the ids of the prompts that have it. Null if more than `most` do. */
  byTerm: (number[] | null)[];
}

/** Which of a project's prompts name these terms. */
export function mentions(
  { db }: Core,
  postings: Postings,
  terms: string[],
  { projectId, most }: { projectId: number; most: number },
): Mentions {
  indexNewest(db, { evidence: true });
  postings.refresh();
  const inProject = postings.having([scopeToken(projectId)]).bits;
  const within = [facetToken(kindFacet('prompt'))];
  const prompts = countWithin(postings.having(within).ids, inProject);
  const byTerm = terms.map((term) => {
    const ids: number[] = [];
    for (const id of prompts > 0 ? postings.having([term], { within }).ids : [])
      if (hasBit(inProject, id) && ids.push(id) > most) return null;
    if (ids.length === 0) return ids;
    return db.values<number>(
      'SELECT -search_documents.key FROM json_each(?) wanted CROSS JOIN search_documents ON search_documents.id = wanted.value',
      `[${ids.join()}]`,
    );
  });
  return { prompts, byTerm };
}
