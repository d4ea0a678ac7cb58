import { expect, test } from 'vitest';
import { seeded } from '../../e2e/support/random.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { putDocuments, scopeToken, type Document } from './documents.ts';
import { Postings } from './postings.ts';

const WORDS = ['kiwi', 'plum', 'fig', 'lime', 'pear'];

test('a cached list equals a fresh one, through small and large writes, removals and rollbacks', async () => {
  const { db } = (await testCore()).core;
  const random = seeded(16);
  const postings = new Postings(db);
  const usual = { title: '', facets: [], conversation: null, thread: null, minor: true, prose: false, at: 0 };
  const change = (): [number, Document | undefined] => [
    random.int(1, 2000),
    random.next() < 0.2 ? undefined : { ...usual, text: random.pick(WORDS), scope: random.int(1, 2) },
  ];
  const compare = (): void => {
    const tokens = [random.pick(WORDS), random.pick([...WORDS, scopeToken(1)])];
    const within = random.pick([undefined, [scopeToken(2)]]);
    const match = `("${tokens.join('" OR "')}")${within ? ` AND "${within.join()}"` : ''}`;
    const stored = new Set(db.values<number>('SELECT id FROM search_documents'));
    postings.refresh();
    expect([...postings.having(tokens, { within }).ids].filter((id) => stored.has(id))).toEqual(
      db.values('SELECT rowid FROM search_terms WHERE search_terms MATCH ?', match),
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
