import type { SearchAnswer, SearchQuery, SearchResult } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { byConversation, distinctTexts, diversified } from '../search-engine/arrange.ts';
import { admission, hasFacet, type Filter } from '../search-engine/filter.ts';
import { newest } from '../search-engine/newest.ts';
import type { Postings } from '../search-engine/postings.ts';
import type { Query } from '../search-engine/query.ts';
import { rank, type Meaning } from '../search-engine/rank.ts';
import type { Row } from '../search-engine/score.ts';
import { RETIRED } from './facets.ts';
import { isNarrowed } from './filters.ts';
import { upToDate } from './outdated.ts';
import { resultsOf } from './results.ts';
import { answersFirst, lastWordFirst, oneForEachTurn } from './turns.ts';

export type Findings = Omit<SearchAnswer, 'semantic'>;

interface Asked {
  request: SearchQuery;
  query: Query;
  filter: Filter;
  meaning: Meaning | undefined;
}

/** A listing looks no further than this for rows that it has not shown in another form. */
const MAX_LISTED = 10_000;

/** Ranks what matches the words. Without words, it lists the newest that pass the filters. */
export function find(core: Core, postings: Postings, { request, query, filter, meaning }: Asked): Findings {
  const { db } = core;
  if (!query.hasWords)
    return { results: isNarrowed(request) ? list(core, postings, request, query, filter) : [], lanes: [] };

  const grouped = request.group !== undefined;
  const { hits, terms, lanes } = rank(db, postings, {
    query,
    filter: { ...filter, facets: filter.facets?.map((anyOf) => [...anyOf, RETIRED]) },
    limit: request.limit,
    worth: (rows) => worthOf(rows, request),
    grouped,
    meaning,
  });
  const current = upToDate(db, hits, (id) => admission(postings, filter, [])(id));
  if (grouped) return { results: resultsOf(core, byConversation(current, terms.length), query, request), lanes };
  const weighed = answersFirst(db, current, query);
  const shown = diversified(wantsEach(request) ? weighed : oneForEachTurn(weighed));
  const ordered = query.asksForChoice ? lastWordFirst(shown, query) : shown;
  return { results: resultsOf(core, ordered, query, request), lanes };
}

function list(core: Core, postings: Postings, request: SearchQuery, query: Query, filter: Filter): SearchResult[] {
  const rows: Row[] = [];
  for (const page of newest(core.db, postings, filter)) {
    rows.push(...page.filter((row) => !hasFacet(row, RETIRED)));
    if (rows.length >= MAX_LISTED || worthOf(rows, request) > request.limit) break;
  }
  const hits = upToDate(
    core.db,
    rows.map((row) => ({ row, counts: [], score: 0 })),
    () => false,
  );
  return resultsOf(core, diversified(wantsEach(request) ? hits : oneForEachTurn(hits)), query, request);
}

/** Whoever asks for kinds gets each row of them, and not one for a turn. */
function wantsEach({ kinds }: SearchQuery): boolean {
  return Boolean(kinds?.length);
}

/** How many results these rows give at the least. */
function worthOf(all: Row[], request: SearchQuery): number {
  const rows = all.filter((row) => !hasFacet(row, RETIRED));
  if (request.group) return new Set(rows.map((row) => row.conversation ?? row.id)).size;
  const turns = wantsEach(request) ? Infinity : new Set(rows.map((row) => row.thread ?? -row.id)).size;
  return Math.min(turns, distinctTexts(rows));
}
