import { expect, test } from 'vitest';
import { seeded } from '../../e2e/support/random.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { putDocuments, type Document } from './documents.ts';
import { Lanes } from './lanes.ts';
import { Postings } from './postings.ts';
import { parseQuery } from './query.ts';

test('passing over blocks gives the same shortlists as going through a scope, where each document is looked at', async () => {
  const { db } = (await testCore()).core;
  const random = seeded(18);
  const words = (count: number): string =>
    Array.from({ length: count }, () => `w${Math.floor(300 ** random.next())}`).join(' ');
  const usual = { title: '', scope: 1, facets: [], conversation: null, thread: null, prose: false, at: 0 };
  const documents = Array.from({ length: 5000 }, (_, key): [number, Document] => [
    key + 1,
    { ...usual, text: words(6), minor: random.next() < 0.5 },
  ]);
  db.transaction(() => putDocuments(db, new Map(documents)));
  const postings = new Postings(db);
  postings.refresh();

  for (let round = 0; round < 200; round++) {
    const terms = parseQuery(words(random.int(1, 5))).terms.map((term) => ({ ...term, whole: random.next() < 0.2 }));
    const shortlists = (scopes?: number[]): number[][] => {
      const lanes = new Lanes(postings, terms, scopes);
      return [5, 15].map((count) => lanes.take(count, (id) => id % 7 > 0));
    };
    const unscoped = shortlists();
    expect(unscoped[0]).not.toEqual([]);
    expect(unscoped).toEqual(shortlists([1]));
  }
});
