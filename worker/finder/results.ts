import type { SearchQuery, SearchResult } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { getProject } from '../projects/projects.ts';
import { hasPhrases, type Query } from '../search/query.ts';
import type { Hit } from '../search/score.ts';
import { excerpt } from '../search/snippet.ts';
import { entryOf } from './entries.ts';
import { isConversationExcluded } from './filters.ts';

const TITLE_LENGTH = 500;
const SNIPPET_LENGTH = 220;

/** The best hits as results. Each is read from its own table, so nothing is shown that has gone since it was indexed. */
export function resultsOf(core: Core, hits: Hit[], query: Query, { limit, group }: SearchQuery): SearchResult[] {
  const results: SearchResult[] = [];
  const shown = new Set<string>();
  for (const { row, score } of hits) {
    const sessionId = row.conversation;
    if ((sessionId !== null && shown.has(sessionId)) || isConversationExcluded(core, sessionId)) continue;
    const entry = entryOf(core.db, row.key);
    if (!entry || !hasPhrases(query, `${entry.title}\n${entry.text}`)) continue;
    const title = excerpt(entry.label, query.terms, TITLE_LENGTH);
    const snippet = excerpt(entry.text, query.terms, SNIPPET_LENGTH);
    results.push({
      id: Math.abs(row.key),
      kind: entry.kind,
      type: entry.type,
      title: title.text,
      snippet: snippet.text,
      highlights: { title: title.highlights, snippet: snippet.highlights },
      sessionId,
      project: getProject(core.db, row.scope)?.name ?? '',
      at: row.at,
      score,
    });
    if (results.length === limit) break;
    if (group && sessionId !== null) shown.add(sessionId);
  }
  return results;
}
