import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dateTokens } from './dates.ts';
import { passagesOf } from './passages.ts';
import { isFormOf, parseQuery } from './query.ts';
import { excerpt } from './snippet.ts';
import { overlap, terms } from './terms.ts';

function marked(text: string, query: string, length = 200): string[] {
  const found = excerpt(text, parseQuery(query).terms, length);
  return found.highlights.map(([start, end]) => found.text.slice(start, end));
}

describe('terms', () => {
  test.each([
    ['Retrying the failed uploads', 'retry fails upload'],
    ["It doesn't use the user's days", 'using users day'],
    ['The build broke and threw', 'built breaks throwing'],
    ['parseHTTPResponse', 'parse http response'],
    ['src/db/open_file.ts', 'src db open file ts'],
    ['Café STRASSE ＡＢＣ', 'cafe\u0301 straße abc'],
    ['ПРИВЕТ мир', 'привет МИР'],
  ])('%s has the terms of %s', (text, same) => {
    expect(terms(text)).toEqual(terms(same));
    expect(terms(text).length).toBeGreaterThan(1);
  });

  test('a script without spaces gives pairs of characters', () => {
    expect(terms('修复redis数据库')).toEqual(['修复', 'redi', '数据', '据库']);
  });

  test('overlap runs from nothing shared to everything', () => {
    expect([overlap([], []), overlap(['a'], ['b']), overlap(['a', 'b'], ['b']), overlap(['a'], ['a'])]).toEqual([
      0, 0, 0.5, 1,
    ]);
  });
});

test.each(['running', 'configuration', 'authentication', 'dependencies', 'normalized', 'deployment'])(
  'each keystroke of "%s" finds it',
  (word) => {
    for (let typed = 2; typed <= word.length; typed++) {
      const [term] = parseQuery(word.slice(0, typed), { typing: true }).terms;
      expect(isFormOf(term!, terms(word)[0]!), word.slice(0, typed)).toBe(true);
    }
  },
);

describe('dates', () => {
  const now = new Date(2024, 5, 20, 12).getTime();
  const [day, month] = dateTokens(new Date(2024, 4, 8, 12).getTime());
  const narrowest = (text: string) => parseQuery(text, { now }).terms.find(({ text }) => text.startsWith('§'))?.forms;

  test.each(['on 8 May, 2024', 'May 8th', 'the 8th of may', '2024-05-08'])('%s is a day', (text) => {
    expect(narrowest(text)).toContain(day);
  });
  test.each(['in May', 'May 2024'])('%s is a month', (text) => expect(narrowest(text)).toContain(month));
  test('yesterday is counted from now', () =>
    expect(narrowest('yesterday')).toContain(dateTokens(now - 86_400_000)[0]));
  test('a verb is no date', () => expect(narrowest('it may fail')).toBeUndefined());
});

describe('excerpts', () => {
  test('mark inflections, the parts of identifiers, and characters inside a run', () => {
    expect(marked('Retried SessionSearch in db/open.ts', 'retry search open')).toEqual(['Retried', 'Search', 'open']);
    expect(marked('It ran toBe', 'running tobe')).toEqual(['ran', 'toBe']);
    expect(marked('calls foo_bar twice', 'foobar')).toEqual(['foo_bar']);
    expect(marked('修复数据库连接', '数据库')).toEqual(['数据库']);
  });

  test('show the stretch that has most of the terms', () => {
    const filler = 'lorem ipsum '.repeat(50);
    const text = `A cache. ${filler} The cache went stale.\n\n${filler}`;
    expect(excerpt(text, parseQuery('stale cache').terms, 100).text).toMatch(/^….* The cache went stale\. lorem.*…$/);
    expect(marked(text, 'stale cache', 100)).toEqual(['cache', 'stale']);
  });

  test('stay within their length and never split a character', () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(' ', '-', 'aB', '数', '𠮷'), fc.string({ unit: 'binary', maxLength: 1 })),
      size: 'large',
    });
    fc.assert(
      fc.property(text, fc.nat(60), fc.integer({ min: 50, max: 90 }), (source, from, length) => {
        const { text: shown, highlights } = excerpt(source, parseQuery(source.slice(from, from + 12)).terms, length);
        const edges = [0, ...highlights.flat(), shown.length];
        expect(shown.length).toBeLessThanOrEqual(length);
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(edges.every((edge) => shown.slice(0, edge).isWellFormed())).toBe(true);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test.each(['a', 'A', 'a-', 'aB', '"', '"a ', '“', ' ', '数', 'a\u0301', '1 may ', '. ', 'a/b ', 'ﷺ'])(
  'a megabyte of %j is read in one pass',
  (unit) => {
    // Quadratic work on this much text would take hours, not the test's time limit.
    const text = unit.repeat(1_000_000 / unit.length);
    const query = parseQuery(text, { typing: true, now: 0 });
    expect(query.terms.length).toBeLessThan(70);
    expect(excerpt(text, query.terms, 200).text.length).toBeLessThanOrEqual(200);
    expect(passagesOf({ title: '', text }).join('').length).toBeLessThanOrEqual(3000);
  },
);
