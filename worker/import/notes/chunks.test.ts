import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../e2e/support/random.ts';
import { chunksOf } from './chunks.ts';

const GUIDE = '# Shop\n\nAn API.\n\n## Tests\n\n### Unit\n\nRun `npm test`.\n\n## Deploys\n\nOn Tuesdays.\n';

test('each section with text is a chunk, led by the headings that it stands under', () => {
  expect(chunksOf(GUIDE)).toEqual([
    '# Shop\n\nAn API.',
    '# Shop\n\n## Tests\n\n### Unit\n\nRun `npm test`.',
    '# Shop\n\n## Deploys\n\nOn Tuesdays.',
  ]);
});

test.each([
  ['CRLF', GUIDE.replaceAll('\n', '\r\n')],
  ['spare blank lines', `\n\n${GUIDE.replaceAll('\n\n', '\n\n\n\n')}\n\n`],
  ['spaces at the ends of lines', GUIDE.replaceAll('\n', ' \t\n')],
  ['underlined headings', GUIDE.replace('# Shop', 'Shop\n====').replace('## Deploys', 'Deploys\n-------')],
])('%s make no difference', (_, text) => {
  expect(chunksOf(text)).toEqual(chunksOf(GUIDE));
});

test('a comment in a code block is no heading', () => {
  expect(chunksOf('## Run\n\n````md\n```sh\n# start it\n```\n# still code\n````\n\n## Stop\n\nCtrl-C')).toHaveLength(2);
});

test('a decision record stays in one piece', () => {
  const record =
    '# 3. Use Postgres\n\n## Status\n\nAccepted\n\n## Context\n\nWe need joins.\n\n## Decision\n\nPostgres.';
  expect(chunksOf(record)).toEqual([record]);
});

test('front matter keeps only what says what the note is', () => {
  const text =
    '---\nname: db\ndescription: >\n  Tests use a\n  real database\nmetadata:\n  type: feedback\nmodified: 2026-01-01\n---\nNo mocks.';
  expect(chunksOf(text)).toEqual(['---\ndescription: Tests use a real database\ntype: feedback\n---\nNo mocks.']);
});

test('a paragraph put into a long text with no headings changes few chunks', () => {
  const random = seeded(1);
  const paragraphs = Array.from(
    { length: 400 },
    (_, index) => `Note ${index}: ${'word '.repeat(random.int(5, 80))}ends.`,
  );
  const before = chunksOf(paragraphs.join('\n\n'));
  const after = chunksOf(paragraphs.toSpliced(20, 0, 'Something new. '.repeat(30)).join('\n\n'));
  expect(before.length).toBeGreaterThan(20);
  expect(after.filter((chunk) => !before.includes(chunk)).length).toBeLessThanOrEqual(3);
});

test('no word is lost, and every chunk is bounded and well formed', () => {
  const line = fc.oneof(
    fc.constantFrom('', '# Title', '### Part', '```', '---', '😀'.repeat(2500), 'x'.repeat(9000), 'A. '.repeat(2000)),
    fc.constant('WORD'),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
      const text = lines.map((each, index) => each.replace('WORD', `- word${index}.`)).join('\n');
      const chunks = chunksOf(text);
      for (const word of text.match(/word\d+\./g) ?? [])
        expect(chunks.some((chunk) => chunk.includes(word))).toBe(true);
      for (const chunk of chunks) expect(chunk.length < 5500 && chunk.isWellFormed()).toBe(true);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('what is commented out starts no chunk and is in none, unless it is code or the comment never ends', () => {
  expect(chunksOf('# A\n\nOne <!-- aside\n\n## Old\n\n```\n-->\n\nTwo')).toEqual(['# A\n\nOne\n\nTwo']);
  const code = '# A\n\nOpen with `<!--`.\n\n```html\n<!-- x -->\n```';
  expect(chunksOf(code)).toEqual([code]);
  expect(chunksOf('# A\n\n<!-- One\n\n# B\n\nTwo')).toEqual(['# A\n\n<!-- One', '# B\n\nTwo']);
});
