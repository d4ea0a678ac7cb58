import { expect, test } from 'vitest';
import { quotesOf } from './quotes.ts';
import type { Work } from './work.ts';

function quoted(prompt: string, reply: string): string[] {
  return quotesOf({ author: 'local', edited: false, prompt } as Work, reply, {}).map(({ text }) => text);
}

test.each([
  'Show a warning when the total > 5000 and the customer is new',
  'Put the export toggle under Settings > Privacy',
  'Should we remove the Redis cache from the checkout service?',
])('a request keeps its meaning: %s', (prompt) => {
  expect(quoted(prompt, '')).toEqual([prompt]);
});

test.each([
  'Moved Redis from 127.0.0.1:6379 to cache.example.com:6380',
  'Added the route /api/v1/users/export for admins',
  'Moved src/old/session.ts to src/new/session.ts',
  'Upgraded the payment library (v3.0) and lowered its timeout (0.5s)',
])('an account keeps its meaning: %s', (reply) => {
  expect(quoted('', reply)).toEqual([reply]);
});

test('pasted lines, folders and line numbers are left out', () => {
  expect(quoted('The export crashes on empty invoices: > npm start\n$ node export.js', '')).toEqual([
    'The export crashes on empty invoices',
  ]);
  expect(quoted('', 'Rounded totals in src/app/invoice.ts:12 (see.md) for /home/zoe/code/shop.')).toEqual([
    'Rounded totals in invoice.ts for shop',
  ]);
});
