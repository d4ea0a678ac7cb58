import { hash } from 'node:crypto';

const CUT_NOTE = /\n\[… (\d{1,12}) characters cut …\]\n/g;

/** The first `length` characters, never half of a surrogate pair. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

/** At most `length` characters on one line, ending in an ellipsis if there was more. */
export function oneLine(text: string, length: number): string {
  const line = head(text.trimStart(), length * 4)
    .replace(/\s+/g, ' ')
    .trimEnd();
  return line.length <= length ? line : `${head(line, length - 1).trimEnd()}…`;
}

/** Keeps the start and the end of a long text, and says how much went. `part` may rewrite what is kept. */
export function trim(
  text: string,
  length: number,
  part = (start: number, end: number): string => text.slice(start, end),
): string {
  if (text.length <= length) return part(0, text.length);
  const cutFrom = head(text, Math.ceil(length * 0.6)).length;
  let cutTo = text.length - (length - cutFrom);
  if (/[\udc00-\udfff]/.test(text.charAt(cutTo))) cutTo++;
  let cut = cutTo - cutFrom;
  // What an earlier cut took counts too, and its note does not.
  for (const [note, earlier] of text.slice(cutFrom, cutTo).matchAll(CUT_NOTE)) cut += Number(earlier) - note.length;
  return `${part(0, cutFrom)}\n[… ${cut} characters cut …]\n${part(cutTo, text.length)}`;
}

/** Whether `trim` took something out of it. */
export function wasCut(text: string): boolean {
  return text.search(CUT_NOTE) >= 0;
}

/** A short key for a text: 96 bits of its SHA-256. */
export function keyOf(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 16);
}

/** The one token estimate. It errs high: three and a half characters a token in ASCII, one in other scripts. */
export function estimateTokens(text: string): number {
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / 3.5 + wide);
}

/** The first few names, and how many more there are. */
export function listOf(names: string[], shown: number): string {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}
