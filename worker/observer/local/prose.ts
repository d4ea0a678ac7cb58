// Lines are cut to a fixed length before any pattern sees them, so time stays linear in the text.
import { head, oneLine } from '../../text/text.ts';

/** A heading, a list item or one sentence, without its Markdown. Code spans keep their backticks. */
export interface Statement {
  kind: 'heading' | 'item' | 'sentence';
  text: string;
}

const MAX_LINE = 1200;
/** A long text says what it is about at its start, and what is left to do at its end. */
const KEPT_LINES = { first: 50, last: 12 };
const TITLE_LENGTH = 110;
const SHORT_BLOCK = { lines: 8, characters: 280 };

const FENCE = /^\s*(?:```|~~~)(?!.*```)/;
const MARKER = /^(?:(#{1,6} +)(?:\d+\. )?|(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ x]\] )?|[✅✓✔]\s*)/;
const BOLD_LINE = /^\*\*[^*]+\*\*:?$/;
const DECORATED = /[*[\u2600-\u27bf\ud83c-\ud83e]/;
const DECORATION =
  /(`[^`]*`)|(?<!\/)\*\*(?!\/\*)|\[([^[\]]*)\]\([^()]*\)|(?!❌|✗|🚫)(?:[\u2600-\u27bf]|[\ud83c-\ud83e].)[\ufe0f\u200d]* ?/g;
/** A code span is matched only to step over it. */
const SENTENCE_END = /`[^`]*`|([.!?](?<!\b(?:e\.g|i\.e|vs|etc|z\.B)\.) +|[。！？])/g;

/** A heading that only says what kind of text follows. */
export const SIGNPOST =
  /\b(?:summary|changes|results?|final|proposed|files?|issues|scenario|comments|how|what|why)\b|^\S+(?: \S+)?$/i;
/** What shows a line to be a program's and not a person's. */
export const PASTED_OUTPUT =
  /REDACTED|^\w+(?: \w+)?: \d|\d{4}-\d\d-\d\d|===|---|[❯⏺⎿✓]|\/Users\/|\/home\/|\b[\da-f]{12}\b|^operation stopped/i;

const CLAUSES = /^.{45,}(?=[,;] | [-–—] | \(| (?:because|since|so that|which|while|by|rather than) |[，；])/;

/** What a text says in words. Code blocks, tables and quotations are left out, and so is a line that `skip` matches. */
export function statementsOf(markdown: string, skip?: RegExp): Statement[] {
  const lines = proseLines(markdown, skip);
  lines.splice(KEPT_LINES.first, Math.max(0, lines.length - KEPT_LINES.first - KEPT_LINES.last));
  const statements: Statement[] = [];
  for (const line of lines) {
    const marker = MARKER.exec(line);
    const text = plain(marker ? line.slice(marker[0].length) : line);
    if (!text) continue;
    if (marker) statements.push({ kind: marker[1] ? 'heading' : 'item', text });
    else if (BOLD_LINE.test(line) && !/[.!]$/.test(text)) statements.push({ kind: 'heading', text });
    else for (const sentence of sentencesOf(text)) statements.push({ kind: 'sentence', text: sentence });
  }
  return statements;
}

function proseLines(markdown: string, skip?: RegExp): string[] {
  const lines: string[] = [];
  let code: string[] | undefined;
  let wraps = false;
  for (const whole of markdown.split('\n')) {
    const raw = head(whole, MAX_LINE);
    const line = raw.trim();
    const last = lines.at(-1) ?? '';
    if (FENCE.test(line)) {
      // A short block after a colon ends that sentence.
      const block = code && code.length <= SHORT_BLOCK.lines ? code.join(' ').trim() : '';
      if (block && block.length <= SHORT_BLOCK.characters && /:\**$/.test(last))
        lines[lines.length - 1] = `${last} ${quoted(block, SHORT_BLOCK.characters)}.`;
      code = code ? undefined : [];
    } else if (code) code.push(line);
    else if (line && !/^(?:[|>]|[-=_*]{3,}$)/.test(line) && !skip?.test(raw)) {
      const continues = wraps && last.length < MAX_LINE && /^[a-z@]/.test(line) && (last.length > 60 || raw[0] === ' ');
      if (continues) lines[lines.length - 1] = `${last} ${line}`;
      else lines.push(line);
      wraps = /[\w,]/.test(line.slice(-1));
      continue;
    }
    wraps = false;
  }
  return lines;
}

export function plain(line: string): string {
  return DECORATED.test(line) ? line.replace(DECORATION, '$1$2').trim() : line;
}

export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  SENTENCE_END.lastIndex = 0;
  for (let match; (match = SENTENCE_END.exec(line));) {
    if (!match[1]) continue;
    sentences.push(line.slice(start, SENTENCE_END.lastIndex).trim());
    start = SENTENCE_END.lastIndex;
  }
  if (start < line.length) sentences.push(line.slice(start).trim());
  return sentences;
}

/** As many whole statements as fit, laid out as they were. It never ends on a heading or a lead-in. */
export function passageOf(statements: Statement[], length: number): string {
  let passage = '';
  let complete = '';
  let previous: Statement['kind'] | undefined;
  for (const [index, { kind, text }] of statements.entries()) {
    if ((kind === 'heading' || leadsIn(text)) && statements[index + 1]?.kind === 'heading') continue;
    if (complete && passage.length + text.length > length) break;
    const line = kind === 'item' ? `- ${text}` : kind === 'heading' && !leadsIn(text) ? `${text}:` : text;
    const gap = kind !== 'sentence' || previous !== 'sentence' ? '\n' : /[。！？]/.test(passage.slice(-1)) ? '' : ' ';
    passage += previous ? gap + line : line;
    if (!leadsIn(line)) complete = passage;
    previous = kind;
  }
  return complete || passage.replace(/[:：]$/, '');
}

export function isQuestion(text: string): boolean {
  return text.endsWith('?') || text.endsWith('？');
}

export function leadsIn(text: string): boolean {
  return text.endsWith(':') || text.endsWith('：');
}

/** A sentence as a line of an index. One that is too long ends at a clause if it can, else at a word. */
export function titleOf(sentence: string, length = TITLE_LENGTH): string {
  const line = capitalized(
    oneLine(sentence.replace(/`|(?<= )@(?=[\w/-]+\.\w)/g, ''), length * 2).replace(/[.:!,;。：！ ]+$/, ''),
  );
  if (line.length <= length) return line;
  const start = head(line, length - 1);
  const clause = CLAUSES.exec(start)?.[0];
  if (clause && !/\([^)]*$/.test(clause)) return clause.replace(/,$/, '');
  return `${start.replace(/(?: (?:an?|the|of|to|in|and|with|for))* \S{0,25}$/, '')}…`;
}

/** Only a plain word changes case, never a name from the code. */
export function capitalized(text: string): string {
  return text.replace(/^\p{Ll}(?=[\p{Ll}']*(?:[ ,]|$))/u, (letter) => letter.toUpperCase());
}

export function quoted(code: string, length = 120): string {
  return `\`${oneLine(code, length).replaceAll('`', "'")}\``;
}
