// FTS5 writes each change as a segment of its own. Left to itself, it would merge hundreds of pages of them in the middle
// of some write, which may be a hook's. So its automerge is off, and merging is done here in small steps.
import type { Store } from './store.ts';

const PAGES_A_STEP = 16;
/** How many segments of one size are worth merging. */
const WORTH_MERGING = { usually: 4, inCompaction: 2 };

/** Merges a little. False if nothing was worth it. */
export function mergeSome(store: Store, pages = PAGES_A_STEP): boolean {
  const changes = (): number => store.value<number>('SELECT total_changes()') ?? 0;
  const before = changes();
  command(store, 'merge', pages);
  return changes() - before > 1;
}

/**
 * A removed document's terms stay in the segments until those are merged. Returns a step, for the caller's transaction,
 * that answers false once all the segments that exist now have become one.
 */
export function compaction(store: Store): () => boolean {
  // A negative count starts a merge of everything, and a positive one goes on with it.
  let pages = -PAGES_A_STEP;
  return () => {
    // Otherwise FTS5 leaves a merge of two segments unfinished as soon as two newer ones are written.
    command(store, 'usermerge', WORTH_MERGING.inCompaction);
    const merged = mergeSome(store, pages);
    command(store, 'usermerge', WORTH_MERGING.usually);
    pages = PAGES_A_STEP;
    return merged;
  };
}

function command(store: Store, name: string, value: number): void {
  store.sql('INSERT INTO search_terms (search_terms, rank) VALUES (?, CAST(? AS INTEGER))').run(name, value);
}
