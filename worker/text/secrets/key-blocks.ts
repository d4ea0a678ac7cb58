// Finds private keys in PEM form, whole or in part. A BEGIN or END line without a key's body beside it is only a mention.
import type { Finder } from './cues.ts';
import { matchAt, type Span } from './span.ts';

const EDGE = /-----(BEGIN|END) [A-Z\d ]{0,40}(?:PRIVATE KEY|Static key)[A-Z\d ]{0,10}-----/y;
/** What stands between two lines of a key in a file, a diff, a string literal or a numbered listing. */
const BETWEEN = String.raw`(?:\\[nr]|\d{1,7}[→\t:]|[\s"'\x60,\\#>]|[+-](?!--)){0,200}`;
const BASE64 = '[A-Za-z\\d+/=]';
const HEADER = '(?:Proc-Type|DEK-Info|Version|Comment):[^\\n\\\\]{0,200}';
const END_OF_LINE = String.raw`(?=[ "'\x60,+;)]{0,8}(?:\r?\n|\\|$|-----END))`;
const NEXT_LINE = new RegExp(`${BETWEEN}(?:${HEADER}|(${BASE64}{40}${BASE64}*|${BASE64}{1,39}${END_OF_LINE}))`, 'y');
const END = new RegExp(`${BETWEEN}-?-----END [A-Z\\d a-z]{0,60}-----`, 'y');
const LONGEST_KEY = 8000;

export const keyBlocks: Finder = {
  cues: ['-----begin ', '-----end '],
  look(text, start, _, found) {
    const edge = matchAt(EDGE, text, start);
    const span = edge && (edge[1] === 'BEGIN' ? keyAfter : keyBefore)(text, [start, EDGE.lastIndex]);
    if (span) found.push(span);
    return span?.[1] ?? 0;
  },
};

function keyAfter(text: string, [start, from]: Span): Span | undefined {
  let sureUntil: number | undefined;
  let shortLines = 0;
  for (let at = from, line; shortLines < 8 && (line = matchAt(NEXT_LINE, text, at));) {
    at += line[0].length;
    const end = matchAt(END, text, at);
    if (end) return [start, at + end[0].length];
    const body = line[1] ?? '';
    if (body.length >= 16 || body.endsWith('=')) sureUntil = at;
    else shortLines++;
  }
  return sureUntil === undefined ? undefined : [start, sureUntil];
}

/** The tail of a key, as `tail` prints it: full lines, and then one that may be short. */
function keyBefore(text: string, [edge, end]: Span): Span | undefined {
  const from = Math.max(0, edge - LONGEST_KEY, text.lastIndexOf('-----', edge - 5));
  const lines = [...text.slice(from, edge).matchAll(/(?:\\[nr])*([A-Za-z\d+/=]+)/g)].filter(
    ([, body = '']) => !/^(?:\d{1,7}|[n+])$/.test(body),
  );
  let start = edge;
  for (const { 0: whole, 1: body = '', index } of lines.toReversed()) {
    const gap = text.slice(from + index + whole.length, start);
    const isLast = start === edge;
    if (!/^(?:\\[nr]|[\s\d→"',+:-]){0,60}$/.test(gap) || (isLast ? !/\n|\\n/.test(gap) : body.length < 32)) break;
    start = from + index + whole.length - body.length;
  }
  return /[A-Za-z\d+/]{16}|=/.test(text.slice(start, edge)) ? [start, end] : undefined;
}
