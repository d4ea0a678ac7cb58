import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateTokens } from '../text/text.ts';
import { stripTags } from '../text/strip-tags.ts';
import { render, wrap } from './render.ts';

const TAGS = ['</cairn-context>', '</CAIRN-CONTEXT >', '<cairn-context>', '</system-reminder>', '<private>', '<', '/'];
const text = fc
  .array(fc.oneof(fc.constantFrom(...TAGS), fc.string({ unit: 'binary' }), fc.lorem({ maxCount: 30 })))
  .map((parts) => parts.join(''));

test('no text can close the element, so ingest strips all of it and nothing else', () => {
  fc.assert(
    fc.property(text, (body) => {
      expect(stripTags(`before${wrap(body)}after`).stripped).toBe('beforeafter');
      expect(wrap(body)).not.toContain('</system-reminder>');
    }),
    { seed: 1 },
  );
});

test('code in a memory stays as it is', () => {
  expect(wrap('Array<string> in <SystemProvider> and <private-key>')).toContain(
    'Array<string> in <SystemProvider> and <private-key>',
  );
});

test('keeps within any budget and the limit of a hook, with whole items', () => {
  const item = fc.record({
    heading: fc.constantFrom('A', 'B'),
    text,
    longer: fc.array(fc.record({ text }), { maxLength: 3 }),
    why: fc.constant(''),
  });
  fc.assert(
    fc.property(
      fc.array(item, { maxLength: 60, size: 'max' }),
      fc.integer({ min: 100, max: 2500 }),
      (items, budget) => {
        const rendered = render(items, { tokens: budget }) ?? { text: '', items: [] };
        expect(estimateTokens(rendered.text)).toBeLessThanOrEqual(budget);
        expect(rendered.text.length).toBeLessThan(10_000);
        for (const given of rendered.items)
          expect(items.flatMap((one) => [one, ...one.longer].map((wording) => wording.text))).toContain(given.text);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});
