import { escapeUTF8 } from 'entities/escape';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MEMORY_TYPES } from '../../contract/memory.ts';
import { AUDIT, EXTRACT, NOTES, SUMMARIZE } from './instructions.ts';
import { parseAgentXml } from './parse-agent-xml.ts';
import type { ParsedObservation } from './types.ts';

const SEEDED = { seed: 20_270_102, numRuns: 300 };
const minimal = (inner = '', attributes = '') =>
  `<observation${attributes}><title>T</title><narrative>N</narrative>${inner}</observation>`;
const MINIMAL = { type: 'change', title: 'T', narrative: 'N', facts: [], concepts: [], files: [] };

function xmlOf(found: ParsedObservation, write: (text: string) => string = escapeUTF8): string {
  const list = (name: string, items: string[]) =>
    `<${name}s>${items.map((item) => `<${name}>${write(item)}</${name}>`).join('\n')}</${name}s>`;
  return `<observation type="${found.type}">
    <title>${write(found.title)}</title> <narrative>${write(found.narrative)}</narrative>
    ${list('fact', found.facts)}${list('concept', found.concepts)}${list('file', found.files)}
  </observation>`;
}

function observations(unit: fc.Arbitrary<string> | 'grapheme'): fc.Arbitrary<ParsedObservation> {
  const text = fc
    .string({ unit, minLength: 1, maxLength: 12 })
    .map((some) => some.trim())
    .filter(Boolean);
  const list = fc.array(text, { maxLength: 3 });
  const type = fc.constantFrom(...MEMORY_TYPES);
  return fc.record({ type, title: text, narrative: text, facts: list, concepts: list, files: list });
}

describe('valid replies', () => {
  test.each([
    ['extract', EXTRACT, 'observation'],
    ['notes', NOTES, 'observation'],
    ['summarize', SUMMARIZE, 'summary'],
    ['audit', AUDIT, 'audit'],
  ])('both examples in the %s prompt parse', (_, system, kind) => {
    const examples = system.split('\n').filter((line) => line.startsWith('<'));
    expect(examples.map(parseAgentXml)).toMatchObject([
      { valid: true, kind },
      { valid: true, kind },
    ]);
  });

  test.each([
    ['bare', minimal()],
    ['fenced', `\`\`\`xml\n${minimal()}\n\`\`\``],
    ['with a BOM and CRLF', `\ufeff\`\`\`\r\n${minimal()}\r\n\`\`\`\r\n`],
    ['with a declaration and a comment', `<?xml version="1.0"?>\n<!-- one -->${minimal('<!-- none -->')}`],
    ['with empty lists', minimal('<facts/><concepts><concept/></concepts><files> </files>')],
    ['with a type in capitals', minimal('', " type = 'Change'")],
  ])('an observation %s', (_, raw) => {
    expect(parseAgentXml(raw)).toEqual({ valid: true, kind: 'observation', data: [MINIMAL] });
  });

  test.each([
    ['Set <title>Home</title> once', 'Set <title>Home</title> once'],
    ['a &lt; b &amp;&amp; ?x=1&copy=2', 'a < b && ?x=1&copy=2'],
    ['<![CDATA[a &lt; <b>]]>', 'a &lt; <b>'],
  ])('the title %s', (written, title) => {
    const raw = `<observation><title>${written}</title><narrative>N</narrative></observation>`;
    expect(parseAgentXml(raw)).toMatchObject({ data: [{ title }] });
  });

  test('letter case is ignored', () => {
    const reply =
      '<Observation Type="Decision"><Title>T</TITLE><narrative>N</narrative><Facts><Fact>F</Fact></Facts></observation>';
    expect(parseAgentXml(reply)).toMatchObject({ data: [{ type: 'decision', title: 'T', facts: ['F'] }] });
  });

  test('summaries, skips and audits', () => {
    const data = (raw: string) => (parseAgentXml(raw) as { data: unknown }).data;
    expect(data('<summary><completed>C</completed><request>R</request><next_steps>S</next_steps></summary>')).toEqual({
      skipped: false,
      title: 'R',
      completed: 'C',
      nextSteps: 'S',
      investigated: '',
      learned: '',
      notes: '',
    });
    expect(data('<skip_summary reason="a > b &amp; c"/>')).toEqual({ skipped: true, reason: 'a > b & c' });
    expect(data('<skip_observation></skip_observation>')).toEqual([]);
    expect(data('<audit/>')).toEqual([]);
    expect(data('<audit><duplicate candidate="1" of="42"/>\n<supersedes of="17" candidate="2" /></audit>')).toEqual([
      { relation: 'duplicate', candidate: 1, of: 42 },
      { relation: 'supersedes', candidate: 2, of: 17 },
    ]);
  });
});

test.each(
  [
    [' \n', 'reply: empty'],
    ['I could not find anything to record.', 'reply: prose instead of XML'],
    ['{"title": "cut off', 'reply: prose instead of XML'],
    [`Here it is: ${minimal()}`, 'reply: text outside the XML'],
    [`${minimal()} Hope that helps!`, 'reply: text outside the XML'],
    [`\`\`\`\n${minimal()}\n\`\`\`\nDone.`, 'reply: text outside the XML'],
    [`\`\`\`xml\n${minimal()}`, 'reply: cut off inside a code fence'],
    ['<observation><title>T</title><narrative>The cau', 'observation: cut off inside <narrative>'],
    ['<observation><title>T</title>', 'observation: cut off inside <observation>'],
    [`${minimal()}<observation ty`, 'reply: cut off inside a tag'],
    [`<observation><title>T<narrative>N</narrative></observation>${minimal()}`, 'observation: <title> is not closed'],
    [minimal('<facts><fact>F</fact>'), 'observation: <facts> is not closed'],
    [minimal('<facts>F</facts>'), 'observation: stray text in <facts>'],
    [minimal('<mood>good</mood>'), 'observation: unexpected <mood>'],
    [minimal('<title>U</title>'), 'observation: more than one <title>'],
    [minimal('', ' type="rumour"'), `observation: type must be one of ${MEMORY_TYPES.join(', ')}`],
    [minimal('', ' type=bugfix'), 'observation: malformed <observation>'],
    [minimal().replace('>T<', `>${'T'.repeat(501)}<`), 'observation: <title> is too long'],
    ['<observation><title> </title><narrative>N</narrative></observation>', 'observation: missing <title>'],
    ['<summary><completed>C</completed></summary>', 'summary: missing <request>'],
    [`${minimal()}<skip_observation/>`, 'reply: <skip_observation> after <observation>'],
    ['<audit/><audit/>', 'reply: <audit> after <audit>'],
    ['<audit><duplicate candidate="1" of="#4"/></audit>', 'audit: <duplicate> needs a number in "of"'],
    ['<html></html>', 'reply: unexpected <html>'],
    ['x'.repeat(1_000_001), 'reply: longer than 1000000 characters'],
  ].map(([raw, reason]) => ({ raw: raw!, reason })),
)('fails with "$reason"', ({ raw, reason }) => {
  expect(parseAgentXml(raw)).toEqual({ valid: false, reason });
});

describe('properties', () => {
  const roundTrip = (write?: (text: string) => string) => (data: ParsedObservation[]) => {
    const raw = data.map((found) => xmlOf(found, write)).join('\n');
    expect(parseAgentXml(raw)).toEqual({ valid: true, kind: 'observation', data });
  };

  test('any escaped text comes back as it was', () => {
    fc.assert(fc.property(fc.array(observations('grapheme'), { minLength: 1, maxLength: 3 }), roundTrip()), SEEDED);
  });

  test('so does code that is not escaped', () => {
    const code = fc.constantFrom('<', '>', '&&', ' ', '\n', '<div>', '</div>', 'Map<K, V>', '```', '"', '<!--', '名前');
    fc.assert(fc.property(fc.array(observations(code), { minLength: 1, maxLength: 3 }), roundTrip(String)), SEEDED);
  });

  test('a reply that is cut anywhere is never valid', () => {
    const cut = fc.property(observations('grapheme'), fc.nat(), (found, at) => {
      const raw = xmlOf(found);
      expect(parseAgentXml(raw.slice(0, at % raw.length)).valid).toBe(false);
    });
    fc.assert(cut, SEEDED);
  });

  const PIECES = [
    ...['observation', 'title', 'facts', 'fact', 'summary', 'audit'].flatMap((name) => [`<${name}>`, `</${name}>`]),
    ...'<|</|>|/>| |"| a="| a="b"|&|&#|<!--|<!-- -->|<![CDATA[|`|</title> x'.split('|'),
    '<fact>CANARY</fact>',
    '<duplicate/>',
    ' CANARY ',
    minimal(),
  ];

  test('any jumble gets an answer, whose reason is short and quotes no text', () => {
    const jumble = fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 20 }), (pieces) => {
      const result = parseAgentXml(pieces.join(''));
      if (!result.valid) expect(result.reason).toMatch(/^[a-z_]+: (?!.*CANARY).{1,60}$/);
    });
    fc.assert(jumble, { ...SEEDED, numRuns: 3000 });
  });

  // Quadratic work on any of these would outlast the test's time limit.
  test('the largest replies take linear time', () => {
    for (const start of ['', '<observation', '<observation><title>', '<observation><facts>', '<audit>'])
      for (const piece of PIECES)
        expect(parseAgentXml(start + piece.repeat(Math.floor(900_000 / piece.length)))).toHaveProperty('valid');
  });
});
