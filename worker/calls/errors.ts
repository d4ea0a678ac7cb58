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
