import type { SearchQuery, SearchResult } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { isWithheldById } from '../memory/withheld.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { getProject } from '../projects/projects.ts';
import { hasPhrases, type Query } from '../search-engine/query.ts';
import { hasForeignForm, type Hit } from '../search-engine/score.ts';
import { excerpt, withForeignForms } from '../search-engine/snippet.ts';
import { entriesOf, type Entry } from './entries.ts';
import type { Candidate } from './outdated.ts';

const TITLE_LENGTH = 500;
const SNIPPET_LENGTH = 220;

/** The best hits as results. Each is read from its own table, so nothing is shown that has gone since it was indexed. */
export function resultsOf(core: Core, hits: Candidate[], query: Query, { limit, group }: SearchQuery): SearchResult[] {
  const results: Omit<SearchResult, 'agent'>[] = [];
  const names = new Map<number, string>();
  const shown = new Set<string | null>();
  const repeats = ({ row }: Hit): boolean =>
    group !== undefined && row.conversation !== null && shown.has(row.conversation);
  let entries = new Map<number, Entry>();
  let unread = 0;
  for (const [index, hit] of hits.entries()) {
    const { key, scope, conversation } = hit.row;
    if (results.length === limit) break;
    if (repeats(hit) || isKeptOut(core, { sessionId: conversation, projectId: scope })) continue;
    if (key < 0 ? isMessageWithheld(core, { id: -key, sessionId: conversation }) : isWithheldById(core, key)) continue;
    if (index >= unread) {
      // Of a conversation's hits only one is needed, so those are not read ahead.
      unread = index + (group ? 1 : limit - results.length);
      entries = entriesOf(
        core.db,
        hits.slice(index, unread).map(({ row }) => row.key),
      );
    }
    const entry = entries.get(key);
    if (!entry || !hasPhrases(query, `${entry.title}\n${entry.text}`)) continue;
    const project = names.get(scope) ?? getProject(core.db, scope)?.name ?? '';
    names.set(scope, project);
    shown.add(conversation);
    results.push(resultOf(hit, entry, query, project));
  }
  const agents = core.db.values<string | null>(
    'SELECT agent FROM json_each(?) LEFT JOIN conversations ON session_id = value',
    JSON.stringify(results.map(({ sessionId }) => sessionId)),
  );
  return results.map((result, index) => ({ ...result, agent: agents[index] ?? null }));
}

function resultOf(
  { row, score, outdated, replacesMatch = false }: Candidate,
  entry: Entry,
  query: Query,
  project: string,
): Omit<SearchResult, 'agent'> {
  const terms = query.terms.some((term) => hasForeignForm(row, term)) ? withForeignForms(query.terms) : query.terms;
  const title = excerpt(entry.label, terms, TITLE_LENGTH);
  const snippet = excerpt(entry.text, terms, SNIPPET_LENGTH);
  return {
    id: Math.abs(row.key),
    kind: entry.kind,
    type: entry.type,
    title: title.text,
    snippet: snippet.text,
    highlights: { title: title.highlights, snippet: snippet.highlights },
    sessionId: entry.conversation,
    project,
    at: entry.at,
    score,
    current: !outdated,
    replacesMatch,
  };
}
