import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stripTags } from './strip-tags.ts';

test.each([
  ['a <private>x</private> b', 'a  b'],
  ['a<PRIVATE>x</Private>b', 'ab'],
  ['a<private>x<private>y</private>z</private>b', 'ab'],
  ['a<private>x<private>y</private>z', 'a'],
  ['a<private reason="x">y</private >b', 'ab'],
  ['a<system-reminder>x<private>y</system-reminder>z</private>b', 'ab'],
  ['a<cairn-context>x</cairn-context>b<persisted-output>y</persisted-output>', 'ab'],
  ['<private-key>k</private-key>', '<private-key>k</private-key>'],
  ['a<private/>b<private />c</private>', 'a<private/>b<private />c</private>'],
  ['about <system-reminder> tags <private>x</private>.', 'about <system-reminder> tags .'],
  ['Why does PKey<Private> fail? Or Key::<Private>::new()?', 'Why does PKey<Private> fail? Or Key::<Private>::new()?'],
  ['PKey<Private> and <private>x</private>.', 'PKey<Private> and .'],
  ['PKey<Private> and <private>x', 'PKey<Private> and '],
  ['ssh -i <private key> host', 'ssh -i <private key> host'],
  ['How does `<private>` work?', 'How does `<private>` work?'],
  ['a<Private>x', 'a'],
  ['a <Private> x', 'a '],
  ['a<private> x', 'a'],
])('%s', (input, stripped) => {
  expect(stripTags(input).stripped).toBe(stripped);
});

test('leaves one mark for each private part, and none for what an agent injected', () => {
  const text =
    'a<private>x<private>y</private></private>b<system-reminder><private>x</private></system-reminder>c<private>z';
  expect(stripTags(text, '[private]').stripped).toBe('a[private]bc[private]');
});

test('counts each tag', () => {
  expect(
    stripTags('<private>a</private><private>b</private><system_instruction>c</system_instruction>').counts,
  ).toEqual({
    private: 2,
    system_instruction: 1,
  });
});

test('text inside a private element never survives, whatever surrounds it', () => {
  const piece = fc.constantFrom(
    '<private>',
    '</private>',
    '<PRIVATE>',
    '<system-reminder>',
    '</system-reminder>',
    'x',
    '<',
    '>',
    '\n',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      let depth = 0;
      const input = pieces.map((text) => {
        if (/^<private>/i.test(text)) depth++;
        if (text === '</private>' && depth > 0) depth--;
        return text === 'x' && depth > 0 ? 'CANARY' : text;
      });
      expect(stripTags(input.join('')).stripped).not.toContain('CANARY');
    }),
    { seed: 1, numRuns: 2000 },
  );
});

// Quadratic work on these would run into the test's timeout.
test.each(['<private>', '<system-reminder>', '<private ', '</private>', '<private>a</private>'])(
  'gets through a million of %s',
  (unit) => {
    expect(stripTags(`kept${unit.repeat(1_000_000)}`).stripped.slice(0, 4)).toBe('kept');
  },
);
