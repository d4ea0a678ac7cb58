/** Whatever could open a link, an image, HTML, code, emphasis, a table or a block. An underscore inside a word cannot. */
const SYNTAX = /[\\`*[\]<>#|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=:]|(?<=^\d{1,9})[.)]/gu;

/** Markdown reads nothing inside a plain code span, and a reviewer reads it better without backslashes. */
const CODE_SPAN_OR_SYNTAX = new RegExp(String.raw`((?<!\x60)\x60[^\x60<>]+\x60(?!\x60))|${SYNTAX.source}`, 'gu');

/** Captured text as one line that Markdown, and a terminal, only display. */
export function line(text: string): string {
  return text
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(CODE_SPAN_OR_SYNTAX, (match, span?: string) => span ?? `\\${match}`);
}

/** As `line`, with its paragraphs, its indents and, by two spaces, its line breaks. */
export function lines(text: string): string {
  const indented = (one: string): string => '&nbsp;'.repeat(one.length - one.trimStart().length) + line(one);
  return text
    .trim()
    .split('\n')
    .map((one) => line(one) && indented(one))
    .join('\n')
    .replace(/\n+/g, (breaks) => (breaks.length > 1 ? '\n\n' : '  \n'));
}

/** The text that one line of `line` or `lines` stands for. */
export function unescaped(escaped: string): string {
  return escaped.replace(
    /\\([!-/:-@[-`{-~])|(`[^`]+`)|&nbsp;/g,
    (_whole, character?: string, span?: string) => character ?? span ?? ' ',
  );
}
