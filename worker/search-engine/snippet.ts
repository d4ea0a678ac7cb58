import { FOREIGN, foreignTerms } from './inflections.ts';
import { isFormOf, type Term } from './query.ts';
import { irregularForms, isUnspaced, piecesOf, spellings, wordOf } from './tokenizer.ts';

/** Start and end offsets. */
type Span = [number, number];

interface Excerpt {
  text: string;
  highlights: Span[];
}

interface Mark {
  span: Span;
  term: Term;
}

/** How much text comes before the first match of a snippet. */
const LEAD = 40;
const MAX_MARKS = 200;

/** At most `length` characters of a text, on one line: the stretch that has the most terms, with those marked. */
export function excerpt(source: string, terms: Term[], length: number): Excerpt {
  const text = source.replace(/\s{2,}|[^\S ]/g, ' ').trim();
  const marks = marksIn(text, terms);
  const start = text.length <= length ? 0 : startOfBest(text, marks, length);
  const lead = start > 0 ? '…' : '';
  const fits = text.length - start + lead.length <= length;
  const end = fits ? text.length : borderBefore(text, start + length - lead.length - 1);
  const highlights: Span[] = [];
  for (const { span } of marks) {
    if (span[0] < start || span[0] >= end) continue;
    const [from, to] = [span[0] - start + lead.length, Math.min(span[1], end) - start + lead.length];
    const previous = highlights.at(-1);
    if (previous && from <= previous[1]) previous[1] = Math.max(previous[1], to);
    else highlights.push([from, to]);
  }
  return { text: `${lead}${text.slice(start, end)}${fits ? '' : '…'}`, highlights };
}

/** The terms to mark in a text of another language. */
export function withForeignForms(terms: Term[]): Term[] {
  return terms.map((term) => ({ ...term, forms: [...term.forms, ...(term.foreign ?? [])] }));
}

function marksIn(text: string, terms: Term[]): Mark[] {
  const termFor = (tokens: string[]): Term | undefined =>
    terms.find((term) => tokens.some((token) => isFormOf(term, token)));
  const marks: Mark[] = [];
  const isForeign = terms.some(({ forms }) => forms.at(-1)?.startsWith(FOREIGN));
  for (const [spelling, index] of spellingsAround(text, hintOf(terms))) {
    const word = wordOf(spelling);
    const { parts, wholes, allParts } = word;
    const term = termFor(parts) ?? termFor(wholes) ?? (isForeign ? termFor(foreignTerms(word)) : undefined);
    if (!term) continue;
    const inner = allParts.length > 1 ? marksInside(spelling, index, terms, termFor) : [];
    marks.push(...(inner.length > 0 ? inner : [{ span: [index, index + spelling.length] satisfies Span, term }]));
    if (marks.length >= MAX_MARKS) break;
  }
  return marks;
}

/** The words that stand between the same two spaces as a match of the hint, with their offsets. */
function* spellingsAround(text: string, hint: RegExp): Generator<[string, number]> {
  for (let end = 0; end < text.length;) {
    hint.lastIndex = end;
    const found = hint.exec(text)?.index;
    if (found === undefined) return;
    let at = text.lastIndexOf(' ', found) + 1;
    end = text.indexOf(' ', found) + 1 || text.length;
    for (const spelling of spellings(text.slice(at, end))) {
      at = text.indexOf(spelling, at);
      yield [spelling, at];
      at += spelling.length;
    }
  }
}

const hints = new WeakMap<Term[], RegExp>();

/** Spares most words the tokenizer: stemming changes only a word's end, so a match in ASCII has the start of its term or of an irregular form. */
function hintOf(terms: Term[]): RegExp {
  let hint = hints.get(terms);
  if (!hint) {
    const starts = terms
      .flatMap(({ forms, prefix = [] }) => [forms, prefix].flat())
      .flatMap((form) => [form, ...irregularForms(form)])
      .flatMap((form) => /^\w{1,3}(?=.)|^\w/.exec(form)?.[0] ?? []);
    hints.set(terms, (hint = new RegExp(['[^ -~]', ...new Set(starts)].join('|'), 'gi')));
  }
  return hint;
}

/** The pieces of an identifier, or the characters of a run without spaces, that match. */
function marksInside(
  spelling: string,
  offset: number,
  terms: Term[],
  termFor: (tokens: string[]) => Term | undefined,
): Mark[] {
  const marks: Mark[] = [];
  let end = 0;
  for (const piece of piecesOf(spelling)) {
    const start = spelling.indexOf(piece, end);
    end = start + piece.length;
    if (isUnspaced(piece)) {
      for (let at = start; at < end; at++) {
        const term = terms.find(({ text }) => spelling.startsWith(text, at));
        if (term) marks.push({ span: [offset + at, offset + at + term.text.length], term });
      }
    } else {
      const term = termFor(wordOf(piece).parts);
      if (term) marks.push({ span: [offset + start, offset + end], term });
    }
  }
  return marks;
}

function startOfBest(text: string, marks: Mark[], length: number): number {
  let best = { start: 0, terms: 0 };
  for (const from of [0, ...marks.map(({ span }) => Math.max(0, span[0] - LEAD))]) {
    const inside = marks.filter(({ span }) => span[0] >= from && span[1] < from + length - LEAD / 2);
    const terms = new Set(inside.map(({ term }) => term)).size;
    if (terms > best.terms) best = { start: from, terms };
  }
  const start = borderBefore(text, best.start);
  return text[start] === ' ' ? start + 1 : start;
}

/** A place to cut at or just before `at`: a space if one is near, and never inside a surrogate pair. */
function borderBefore(text: string, at: number): number {
  const space = text.lastIndexOf(' ', at);
  if (space > 0 && at - space < LEAD / 2) return space;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}
