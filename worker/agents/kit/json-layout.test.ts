import { expect, test } from 'vitest';
import { inLayout, layoutOf } from './json-layout.ts';

const TEXT = '\ufeff{ "env" : {"TOKEN": "se\\"cret: $&", "2": 4711},\r\n\t"allow": ["a", "b"], "on": true }\n\n';
const VALUE = { on: true, allow: ['a', 'b'], env: { 2: 4711, TOKEN: 'se"cret: $&' } };

test('a layout holds no value, and brings the text back whatever the order of the keys', () => {
  expect(layoutOf(TEXT)).not.toMatch(/cret|4711/);
  expect(inLayout(layoutOf(TEXT), VALUE)).toBe(TEXT);
});

test.each([{ more: 1 }, { allow: ['a'] }, { env: 'none' }, { on: false }])('it does not fit after %j', (change) => {
  expect(inLayout(layoutOf(TEXT), { ...VALUE, ...change })).toBeUndefined();
});
