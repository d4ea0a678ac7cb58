import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { expect, test } from 'vitest';
import { line, unescaped } from './escape.ts';

test('a code span stays readable', () => {
  expect(line('Run `a_b *c*` on *all*')).toBe('Run `a_b *c*` on \\*all\\*');
});

test('any line is read back as it was, and is only text and code to Markdown', () => {
  const piece = fc.constantFrom('`', '`', '``', '\\', 'a', ' b', '![x](y)', '<i>', '*', '&nbsp;', '# ', '- ', '1. ');
  const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 12 }), (pieces) => {
    const text = pieces.join('').replace(/ +/g, ' ').trim();
    expect(unescaped(line(text))).toBe(text);
    const html = renderToStaticMarkup(createElement(Markdown, null, line(text)));
    expect(html.match(/<\w+/g)?.filter((tag) => tag !== '<code')).toEqual(['<p']);
  });
  fc.assert(property, { seed: 15, numRuns: 500 });
});
