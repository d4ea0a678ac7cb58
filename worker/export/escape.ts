/** Whatever could open a link, an image, HTML, code, emphasis, a table or a block. An underscore inside a word cannot. */
const SYNTAX = /[\\`*[\]<>#|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=:]|(?<=^\d{1,9})[.)]/gu;

/** Captured text as one line that Markdown, and a terminal, only display. */
export function line(text: string): string {
  return text
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(SYNTAX, '\\$&');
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
  return escaped.replace(/\\([!-/:-@[-`{-~])|&nbsp;/g, (_whole, character?: string) => character ?? ' ');
}
