import { stemmer } from 'stemmer';
import { periodsIn } from './dates.ts';
import { FOREIGN, foreignTerms, isPlainlyEnglish, withoutSmallWords } from './inflections.ts';
import { fold, isUnspaced, piecesOf, spellings, wordOf, type Word } from './tokenizer.ts';

export interface Term {
  text: string;
  /** The terms that count as this one: itself, and for an unfinished word the stems that it may be heading for. */
  forms: string[];
  /** What stands for it in a document of another language. */
  foreign?: string[];
  /** Any term that starts with this counts too. */
  prefix?: string;
  /** A whole identifier or a date. It adds to the score, but the parts alone make a full match. */
  whole: boolean;
  /** The whole identifier that this is a part of. A document that has that has this too. */
  partOf?: string;
  /** It tells what sort of answer is wanted, and weighs little beside the subject however rare it is. */
  hint?: boolean;
  /** The share of its rarity that it weighs. */
  share?: number;
}

interface Phrase {
  parts: string[];
  allParts: string[];
}

export interface Query {
  terms: Term[];
  /** What stood in quotes. Every result has all of them. */
  phrases: Phrase[];
  /** False for a text of nothing but spaces and signs. Stop words count. */
  hasWords: boolean;
  /** It asks what was chosen, or why. */
  asksForChoice: boolean;
}

interface Reading {
  /** The last word may be unfinished. */
  typing?: boolean;
  /** If given, a date in the text favours the documents of that time. */
  now?: number;
  /** In "why did we choose the cache", take the cache for the subject, and the verb for a hint. */
  choices?: boolean;
}

/** Each term costs a lookup. Of a longer query, the two ends are kept: that is where people put their question. */
const MAX_TERMS = 64;
/** A shorter stem is too often an English word. */
const MIN_TELLING_STEM = 6;
const MAX_PHRASES = 8;
const QUOTED = /["“„]([^"“”„]{1,500})["”“]/g;
const CHOOSING =
  /(?<=\b(?:we|you|i|was|were|is|has|have) )(?:choose|chosen?|decided?|pick(?:ed)?|opt(?:ed)?|settled?|(?:go|went)(?= with))\b/i;
const WORDS_OF_CHOICE = 'choose choice decide decision pick opt instead switch replace reason'
  .split(' ')
  .map((word) => stemmer(word));
const ENDINGS =
  'e y ed er al ly ing ies ity ive ize ent ant ous ful ate ion able ible ance ence ment ness ation ization';

/** Any text is a query: it has no syntax but quotes, and a quote without its partner is ignored. */
export function parseQuery(text: string, { typing, now, choices }: Reading = {}): Query {
  const written = spellings(text);
  const last = written.at(-1);
  const unfinished = typing && last && text.endsWith(last) ? piecesOf(last).at(-1) : undefined;

  const terms = new Map<string, Term>();
  const spelled = new Map<string | undefined, string>();
  for (const spelling of withoutSmallWords([...new Set(written)])) {
    const { parts, wholes } = wordOf(spelling);
    const compounds = wholes.filter((whole) => !isUnspaced(whole));
    const partOf = isUnspaced(spelling) ? undefined : compounds.at(-1);
    for (const part of parts) terms.set(part, { text: part, forms: [part], whole: false, partOf });
    if (parts.length === 1) spelled.set(parts[0], spelling);
    for (const whole of compounds)
      if (!terms.has(whole)) terms.set(whole, { text: whole, forms: [whole], whole: true });
  }
  if (unfinished && !isUnspaced(unfinished)) openEnd(terms, unfinished);

  const [verb = ''] = wordOf((choices && CHOOSING.exec(text)?.[0]) || '').parts;
  const asksForChoice = terms.size > 1 && terms.has(verb);
  if (asksForChoice)
    terms.set(verb, { text: verb, forms: [...new Set([verb, ...WORDS_OF_CHOICE])], whole: true, hint: true });

  const all = [...terms.values()];
  all.splice(MAX_TERMS / 2, Math.max(0, all.length - MAX_TERMS));
  const isEnglish = isPlainlyEnglish(written);
  for (const term of all) if (!term.whole) addInflections(term, wordOf(spelled.get(term.text) ?? ''), isEnglish);
  for (const forms of now === undefined ? [] : periodsIn(text, now))
    all.push({ text: forms.join(), forms, whole: true });
  const phrases = Array.from(text.matchAll(QUOTED), ([, quoted = '']) => phraseOf(quoted));
  return {
    terms: all,
    phrases: phrases.filter(({ parts }) => parts.length > 0).slice(0, MAX_PHRASES),
    hasWords: written.length > 0,
    asksForChoice,
  };
}

export function isFormOf(term: Term, candidate: string): boolean {
  return term.forms.includes(candidate) || (term.prefix !== undefined && candidate.startsWith(term.prefix));
}

/** Whether a text has every quoted phrase, stop words included. */
export function hasPhrases({ phrases }: Query, text: string): boolean {
  if (phrases.length === 0) return true;
  const line = ` ${phraseOf(text).allParts.join(' ')} `;
  return phrases.every(({ allParts }) => line.includes(` ${allParts.join(' ')} `));
}

/** A word with a letter that English lacks is foreign wherever it stands, so its stem is looked for in English text too. */
function addInflections(term: Term, word: Word, inEnglish: boolean): void {
  term.foreign = inEnglish && !word.spelledLike ? [] : foreignTerms(word);
  const stems = foreignTerms(word, word.spelledLike).map((stem) => stem.slice(FOREIGN.length));
  term.forms = [...new Set([...term.forms, ...stems.filter((stem) => stem.length >= MIN_TELLING_STEM)])];
}

function phraseOf(text: string): Phrase {
  const words = spellings(text).map(wordOf);
  return { parts: words.flatMap(({ parts }) => parts), allParts: words.flatMap(({ allParts }) => allParts) };
}

/** Lets the last word stand for its completions. A letter or two would match too much to be of use beside other words. */
function openEnd(terms: Map<string, Term>, unfinished: string): void {
  const prefix = fold(unfinished);
  const [text = prefix] = wordOf(unfinished).allParts;
  const others = terms.size - Number(terms.has(text));
  if (prefix.length < (others > 0 ? 3 : 2)) return;
  terms.set(text, { text, forms: [...new Set([text, ...stemsAhead(prefix)])], prefix, whole: false });
}

/** "runni" is no prefix of the stem "run", so each ending that the word may be in the middle of is tried. */
function stemsAhead(prefix: string): string[] {
  return ENDINGS.split(' ')
    .flatMap((ending) =>
      Array.from(ending, (_, typed) => (prefix.endsWith(ending.slice(0, typed)) ? prefix + ending.slice(typed) : '')),
    )
    .map((word) => stemmer(word))
    .filter((stem) => stem.length > 2 && !stem.startsWith(prefix));
}
