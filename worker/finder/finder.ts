import {
  EVIDENCE_KINDS,
  RESULT_KINDS,
  type ResultKind,
  type SearchAnswer,
  type SearchQuery,
  type SearchResult,
  type SemanticState,
} from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { inSlices } from '../core/slices.ts';
import { getProject } from '../projects/projects.ts';
import { byConversation, byScore, diversified } from '../search/arrange.ts';
import { compaction } from '../search/documents.ts';
import { shortlist } from '../search/lanes.ts';
import { parseQuery } from '../search/query.ts';
import { rowsOf, scoreRows, totalWeight } from '../search/score.ts';
import { excerpt } from '../search/snippet.ts';
import { checkStamp, hasBacklog, indexNewest, indexOldest } from './backlog.ts';
import { entryOf } from './entries.ts';
import { filterOf } from './filters.ts';

export interface Match {
  id: number;
  kind: ResultKind;
  score: number;
  coverage: number;
  matched: string[];
}

export interface Finder {
  search(query: SearchQuery): Promise<SearchAnswer>;
  match(text: string, options: { projectId: number; kinds: ResultKind[]; limit: number }): Match[];
  status(): { semantic: SemanticState; unindexed: number };
  catchUp(): Promise<void>;
  purge(): Promise<void>;
  reloadModel(): void;
  close(): Promise<void>;
}

export function createFinder(core: Core, { background }: { background: boolean }): Finder {
  const { db } = core;
  const closing = new AbortController();
  checkStamp(db);
  const catchUp = async (): Promise<void> => {
    if (!closing.signal.aborted && hasBacklog(db)) await inSlices(db, () => indexOldest(db), closing.signal);
  };
  const unsubscribe = core.onChange(
    background ? ['activity', 'memories'] : [],
    () => void catchUp().catch(core.log.bug),
  );
  return {
    async search(request) {
      await catchUp();
      const query = parseQuery(request.q, request.typing);
      const { terms, ids, lanes } = shortlist(db, query, filterOf(core, request), 400);
      const hits = scoreRows(rowsOf(db, ids), terms);
      const results: SearchResult[] = [];
      for (const { row, score } of request.group ? byConversation(hits, terms) : diversified(hits)) {
        if (results.length === request.limit) break;
        if (request.group && results.some(({ sessionId }) => sessionId === row.conversation)) continue;
        const entry = entryOf(db, row.key);
        if (!entry) continue;
        const title = excerpt(entry.label, terms, 500);
        const snippet = excerpt(entry.text, terms, 220);
        results.push({
          id: Math.abs(row.key),
          kind: entry.kind,
          type: entry.type,
          title: title.text,
          snippet: snippet.text,
          highlights: { title: title.highlights, snippet: snippet.highlights },
          sessionId: row.conversation,
          project: getProject(db, row.scope)?.name ?? '',
          at: row.at,
          score,
        });
      }
      return { results, lanes, semantic: { state: 'off' } };
    },
    match(text, { projectId, kinds, limit }) {
      indexNewest(db, { evidence: EVIDENCE_KINDS.some((kind) => kinds.includes(kind)) });
      const { terms, ids } = shortlist(
        db,
        { ...parseQuery(text), phrases: [] },
        filterOf(core, { projectId, kinds }),
        60,
      );
      return scoreRows(rowsOf(db, ids), terms)
        .sort(byScore)
        .slice(0, limit)
        .map(({ row, score, counts }) => {
          const matched = terms.filter(({ whole }, index) => !whole && counts[index]);
          return {
            id: Math.abs(row.key),
            kind: RESULT_KINDS.find((kind) => row.facets.includes(`kind·${kind} `)) ?? 'observation',
            score,
            coverage: totalWeight(matched) / (totalWeight(terms.filter(({ whole }) => !whole)) || 1),
            matched: matched.map(({ text }) => text),
          };
        });
    },
    status: () => ({ semantic: { state: 'off' }, unindexed: 0 }),
    catchUp,
    async purge() {
      await catchUp();
      await inSlices(db, compaction(db), closing.signal);
    },
    reloadModel() {},
    async close() {
      unsubscribe();
      closing.abort();
    },
  };
}
