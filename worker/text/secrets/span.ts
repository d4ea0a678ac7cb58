/** Where a secret stands in a text. */
export type Span = [start: number, end: number];

/** Calls `visit` for each match of a global pattern. Unlike `matchAll`, it does not copy the pattern, which is slow. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) visit(match);
}

/** What a sticky pattern matches at exactly this place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The part of a line that comes before a place, and at most `reach` characters of it. */
export function lineBefore(text: string, at: number, reach: number): string {
  const before = text.slice(Math.max(0, at - reach), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** The rest of a line, and at most `reach` characters of it. */
export function lineAfter(text: string, at: number, reach: number): string {
  const after = text.slice(at, at + reach);
  const end = after.indexOf('\n');
  return end === -1 ? after : after.slice(0, end);
}

/** What may stand before a line's own text: a byte order mark, indentation, a line number, a diff's sign. A pattern's source. */
export const GUTTER = String.raw`[ \t\uFEFF]{0,40}(?:(?:\d{1,7}[→\t:|-][+>-]?|[+>-])[ \t\uFEFF]{0,40})?`;

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}
