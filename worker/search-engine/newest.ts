import { admission, type Filter } from './filter.ts';
import type { Postings } from './postings.ts';
import { rowsOf, type Row } from './score.ts';
import type { Store } from './store.ts';

/** So many documents are sorted outright. Where more pass a filter, a walk back in time soon meets enough of them. */
const FEW = 5000;
const PAGE = 200;

/** The documents that pass a filter, newest first, a page at a time. Ids cannot tell, since old history may come last. */
export function* newest(store: Store, postings: Postings, filter: Filter): Generator<Row[]> {
  postings.refresh();
  const admits = admission(postings, filter, []);
  const passing: number[] = [];
  for (let id = postings.last; id > 0 && passing.length <= FEW; id--) if (admits(id)) passing.push(id);
  for (const ids of passing.length > FEW ? backInTime(store, filter.until) : [byTime(store, passing)]) {
    const admitted = ids.filter(admits);
    for (let start = 0; start < admitted.length; start += PAGE)
      yield rowsOf(store, admitted.slice(start, start + PAGE));
  }
}

function byTime(store: Store, ids: number[]): number[] {
  return store.values<number>(
    'SELECT id FROM search_documents WHERE id IN (SELECT value FROM json_each(?)) ORDER BY at DESC, id DESC',
    JSON.stringify(ids),
  );
}

function* backInTime(store: Store, until = Infinity): Generator<number[]> {
  let before: (number | undefined)[] = [until, Infinity];
  for (let count = PAGE; ; count = Math.min(count * 4, 50_000)) {
    const ids = store.values<number>(
      'SELECT id FROM search_documents WHERE (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?',
      ...before,
      count,
    );
    yield ids;
    if (ids.length < count) return;
    before = [store.value<number>('SELECT at FROM search_documents WHERE id = ?', ids.at(-1)), ids.at(-1)];
  }
}
