import type { Db } from '../db/db.ts';
import { termFaults, tokensOf } from '../search-engine/documents.ts';
import { ALL_KEYS, isWaiting } from './backlog.ts';
import { documentsOf } from './entries.ts';

/** Every way in which the index disagrees with its tables, apart from changes that still wait. It reads all of both. */
export function indexFaults(db: Db): string[] {
  return db.transaction(() => [
    ...db.values<number>(ALL_KEYS).flatMap((key) => (isWaiting(db, key) ? [] : documentFault(db, key))),
    ...db.values<string>(`
      SELECT 'document ' || id || ' has gone, but its vector or its place in the queue has not'
      FROM (SELECT id FROM search_vectors UNION SELECT id FROM search_signs UNION SELECT id FROM search_unembedded
            EXCEPT SELECT id FROM search_documents)`),
    ...termFaults(db),
  ]);
}

function documentFault(db: Db, key: number): string[] {
  const name = key > 0 ? `memory ${key}` : `message ${-key}`;
  const entry = documentsOf(db, [key]).get(key);
  const stored = db
    .sql<{ terms: string; facets: string; vectorStates: number }>(
      `SELECT terms, facets, (id IN search_unembedded) + (id IN (SELECT id FROM search_vectors)) AS vectorStates
       FROM search_documents WHERE key = ?`,
    )
    .get(key);
  if (!entry) return stored ? [`${name} has gone, but is still indexed`] : [];
  if (!stored) return [`${name} is not indexed`];
  const { terms, facets } = tokensOf(entry);
  if (terms !== stored.terms || facets !== stored.facets) return [`${name} is indexed as it used to be`];
  return stored.vectorStates === Number(entry.prose) ? [] : [`${name} neither has a vector nor awaits one`];
}
