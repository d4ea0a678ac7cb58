import { withoutRoot } from '../projects/paths.ts';
import { terms } from '../search-engine/terms.ts';
import { head, oneLine, trim } from '../text/text.ts';

const ERROR_WORD =
  /error\b|exception\b|\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|traceback|denied|refused|cannot|can't|unable to|not found|no such|timed out|undefined reference|segmentation fault|not ok)\b|err!|[✗✖❌]|^E {2,}\S|\.\w{1,4}:\d+:\d+: /gim;
const NO_ERROR = /^\s*(?:PASS|ok|[✓✔])\s|\bPASSED\b|^[^1-9]*\b(?:0|no) (?:errors?|failed|failures?)\b/;
const MAX_LINE = 1000;

/** A quick test, before an output is cleaned and read line by line. */
export function hasErrorWord(output: string): boolean {
  return output.search(ERROR_WORD) !== -1;
}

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
  /^E {2,}|^\S+:\d+:\d+: (?!warn|note)/,
  /not found|no such|cannot|can't|unable|denied|refused|missing|unknown|invalid|^(?:error|fatal)\b/i,
  /^--- FAIL: /,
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

/** What differs from one occurrence to the next: positions, times, durations and addresses. */
const INCIDENTAL =
  /\d{4}-\d\d-\d\d[T ][\d:.]+Z?|(?::\d+){2}|(?<=\.\w{1,4})(?::\d+|\(\d+,\d+\))|\bline \d+|\b[\d.]+ ?m?s\b|\b0x[\da-f]+|^Exit code \d+$/gi;
/** Words that any failure may print. */
const GENERAL = new Set(
  terms(`abort above all build check code command compile complete detail elifecycle err error exception exit fail failure fatal
    file finish found hook husky issue job lint log make non npm occurred output pass pnpm pre commit problem process return run script see
    something status step task test unexpected unknown warning went wrong yarn zero`),
);
/** A test runner's verdict on a whole package or file. */
const VERDICT = /^(?:FAIL\s+\S+\s*(?:\[build failed\])?|make(?:\[\d+\])?: .*)$/;

export function withoutIncidentals(error: string): string {
  return error.replace(INCIDENTAL, ' ').trim();
}

/** The terms by which an error line is known again. Empty if it is too general to identify anything. */
export function signatureOf(error: string, commandLine: string): string[] {
  const line = withoutIncidentals(error);
  const ofCommand = terms(commandLine);
  const telling = terms(line.replace(/^\[[^\]]*\]/, '')).filter(
    (term) => !GENERAL.has(term) && !ofCommand.includes(term) && !/^\d{1,2}$/.test(term),
  );
  return telling.length >= 2 && !VERDICT.test(line) ? terms(line) : [];
}
