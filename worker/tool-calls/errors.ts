import { head, oneLine, trim } from '../text/text.ts';
import { withoutRoot } from './commands.ts';

const ERROR_WORD =
  /error\b|exception\b|\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|traceback|denied|refused|cannot|can't|unable to|not found|no such|timed out|undefined reference|segmentation fault|not ok)\b|err!|[✗✖❌]/gi;
const NO_ERROR = /^\s*(?:PASS|ok|[✓✔])\s|\bPASSED\b|^[^1-9]*\b(?:0|no) (?:errors?|failed|failures?)\b/;
const MAX_LINE = 1000;

/** The distinct lines of an output that report an error, in order. */
export function errorLines(output: string): string[] {
  const lines = new Set<string>();
  ERROR_WORD.lastIndex = 0;
  for (let match; (match = ERROR_WORD.exec(output));) {
    const start = output.lastIndexOf('\n', match.index) + 1;
    const lineEnd = output.indexOf('\n', match.index);
    const end = lineEnd === -1 ? output.length : lineEnd;
    const line = output
      .slice(start, Math.min(end, start + MAX_LINE))
      .trim()
      .toWellFormed();
    if (!NO_ERROR.test(line)) lines.add(line);
    ERROR_WORD.lastIndex = end;
  }
  return [...lines];
}

/** The most telling kind of line first. */
const ERROR_RANKS = [
  /^(?!raise |throw |except |catch ).*(?:\w(?:Error|Exception)\b ?:|\berror(?: TS\d+|\[[\w-]+\])|:\d+.* error\b|panicked)/,
  /not found|no such|cannot|can't|unable|denied|refused|missing|unknown|invalid|^(?:error|fatal)\b/i,
  /^(?!Traceback|=|-{3})/,
];

/** The one line of a failed command that best says what went wrong. */
export function errorOf(output: string, root: string): string {
  const text = trim(output, 6000);
  const lines = errorLines(text).filter((line) => !/^warn/i.test(line));
  let best: string | undefined;
  for (const rank of ERROR_RANKS) best ??= lines.find((line) => rank.test(line.slice(0, 300)));
  best ??= text.trimEnd().split('\n').at(-1) ?? '';
  return (
    oneLine(withoutRoot(head(best, 500), root).replace(/^(?:E {2,}|=+ )| =+$| +\[ *\d+%\]$/g, ''), 200) || 'no output'
  );
}
