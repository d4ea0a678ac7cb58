import { expect, test } from 'vitest';
import { seeded } from '../../e2e/support/random.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { putDocuments, scopeToken, type Document } from './documents.ts';
import { Postings } from './postings.ts';
import type { Store } from './store.ts';

const WORDS = ['kiwi', 'plum', 'fig', 'lime', 'pear'];
const USUAL = { title: '', facets: [], conversation: null, thread: null, minor: true, prose: false, at: 0 };

function idsInFts(store: Store, tokens: string[], within?: string[]): number[] {
  const match = `("${tokens.join('" OR "')}")${within ? ` AND "${within.join()}"` : ''}`;
  return store.values('SELECT rowid FROM search_terms WHERE search_terms MATCH ?', match);
}

test('a cached list equals a fresh one, through small and large writes, removals and rollbacks', async () => {
  const { db } = (await testCore()).core;
  const random = seeded(16);
  const postings = new Postings(db);
  const change = (): [number, Document | undefined] => [
    random.int(1, 2000),
    random.next() < 0.2 ? undefined : { ...USUAL, text: random.pick(WORDS), scope: random.int(1, 2) },
  ];
  const compare = (): void => {
    const tokens = [random.pick(WORDS), random.pick([...WORDS, scopeToken(1)])];
    const within = random.pick([undefined, [scopeToken(2)]]);
    const stored = new Set(db.values<number>('SELECT id FROM search_documents'));
    postings.refresh();
    expect([...postings.having(tokens, { within }).ids].filter((id) => stored.has(id))).toEqual(
      idsInFts(db, tokens, within),
    );
  };

  for (let round = 0; round < 300; round++) {
    const changes = new Map(Array.from({ length: random.pick([1, 1, 3, 30, 100, 300]) }, change));
    db.connection.exec('BEGIN');
    putDocuments(db, changes);
    compare();
    const fails = random.next() < 0.3;
    db.connection.exec(fails ? 'ROLLBACK' : 'COMMIT');
    // The backlog is rolled back too, so the same rows are indexed again: here as gone, which leaves their ids to others.
    if (fails) db.transaction(() => putDocuments(db, new Map([...changes.keys()].map((key) => [key, undefined]))));
    if (random.next() < 0.7) compare();
  }
});

test('lists that were read ahead, in pieces and beside writes, give the same ids as FTS5', async () => {
  const { db } = (await testCore()).core;
  const random = seeded(17);
  const postings = new Postings(db);
  let key = 0;
  const add = (count: number): void => {
    const text = (): string => (random.next() < 0.9 ? 'kiwi' : 'plum') + (key % 3 ? '' : ' fig');
    const one = (): [number, Document] => [++key, { ...USUAL, text: text(), scope: random.int(1, 2) }];
    db.transaction(() => putDocuments(db, new Map(Array.from({ length: count }, one))));
    postings.refresh();
  };
  add(50_000);
  let steps = 0;
  for (const _ of postings.readAhead()) add(++steps % 2 ? 1 : 300);
  expect(steps).toBeGreaterThan(2);

  for (const tokens of [['kiwi'], ['kiwi', 'fig'], ['plum', 'kiwi', scopeToken(1)], ['plum', 'lime']])
    for (const within of [undefined, [scopeToken(2)]])
      expect([...postings.having(tokens, { within }).ids].join()).toBe(idsInFts(db, tokens, within).join());
  expect([...postings.readAhead()]).toEqual([]);
});
