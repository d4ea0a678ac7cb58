import { expect, test } from 'vitest';
import { abridged } from './abridge.ts';
import { cleanJson, cleanText, KEEP } from './clean.ts';
import { stripTags } from './strip-tags.ts';

const POLICY = { redactSecrets: true };
const LOG = 'a line of a log 😀\n'.repeat(70_000);

test.each([
  ['a log', `${LOG}the end`],
  ['terminal codes', `\u001b[32m${LOG}\u001b[0m${LOG}`],
  ['a private span that opens in the middle', `${LOG}<private>${LOG}CANARY`],
  ['a private span that closes in the middle', `a <private>CANARY${LOG}</private>${LOG}`],
  ['an inline image', `see data:image/png;base64,${'A'.repeat(3e6)} here`],
  ['secrets at both ends', `password=CANARY123 ${LOG} password=CANARY123`],
])('%s is cleaned to the same text', (_name, text) => {
  const cleaned = cleanText(POLICY, abridged(text) as string);
  expect(cleaned).toBe(cleanText(POLICY, text));
  expect(cleaned).not.toContain('CANARY');
});

test('a text that is all private still shows that it is', () => {
  expect(stripTags(abridged(`<private>${LOG}`) as string)).toEqual({ stripped: '', counts: { private: 1 } });
});

test('a huge list is cleaned to the same, and leaves room for the fields after it', () => {
  const rows = Array.from({ length: 200_000 }, (_, id) => ({ id, name: `customer ${id}` }));
  const short = abridged({ rows, log: LOG, id: 'call-1' }) as { rows: unknown[]; id: string };
  expect(short.rows.length).toBeLessThan(20_000);
  expect(short.id).toBe('call-1');
  expect(cleanJson(POLICY, short.rows, KEEP.output)).toEqual(cleanJson(POLICY, rows, KEEP.output));
});

test('any depth can be handed to another thread', () => {
  const deep: unknown = JSON.parse(`${'['.repeat(100_000)}${']'.repeat(100_000)}`);
  expect(JSON.stringify(structuredClone(abridged(deep)))).toMatch(/^\[+"\[… 1 entries cut …\]"\]+$/);
});
