import { stemmer } from 'stemmer';
import { PLAIN_FORMS } from './irregular.ts';
import { smallWordOf, spelledLike, stemByScript, type Languages } from './languages.ts';
import { STOP_WORDS } from './stop-words.ts';

/** Raise it whenever a text would give other terms: an index with another stamp is rebuilt. */
export const TOKENIZER_VERSION = 2;

/** A word, an identifier or a path. */
export interface Word {
  /** Its pieces in order, each stemmed: `src/SessionSearch.ts` has src, session, search and ts. */
  parts: string[];
  /** The same with the stop words left in. */
  allParts: string[];
  /** What else it is found by: whole identifiers, the file's name, the whole path, single ideographs. */
  wholes: string[];
  /** In lower case, if it is an ordinary word in Latin letters. */
  plain: string | undefined;
  smallWordOf: Languages;
  spelledLike: Languages;
  /** What `foreignTerms` last gave for it. */
  stemmed: { languages: Languages; terms: string[] } | undefined;
}

type Terms = Pick<Word, 'parts' | 'allParts' | 'wholes'>;

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,255}(?:[-_./\\:'’]{1,2}[\p{L}\p{N}\p{M}]{1,256}){0,32}/gu;
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, 'u');
const PIECE_BORDER = /[^\p{L}\p{N}\p{M}]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const CONTRACTION = /^won['’]t$|['’](?:s|t|d|m|re|ve|ll)$/i;
const ELISION = /^(?:[cdjlmnst]|qu|un|[a-z]{1,3}ll)['’](?=..)/i;
const ORDINARY = /^(?=\p{sc=Latin}{1,40}$)\p{Lu}?\p{Ll}+$/u;
const NONE: string[] = [];
const MAX_TERM = 64;
const IRREGULAR = Map.groupBy(PLAIN_FORMS.keys(), stem);

/**
 * Most words of a text have been seen before, and splitting and stemming cost ten times a lookup. When `recent` is full
 * it becomes `earlier`, so a word is dropped only if it has not come up since the time before.
 */
let recent = new Map<string, Word>();
let earlier = new Map<string, Word>();
const MAX_RECENT = 40_000;
/** From this length on, V8 makes a match a view of its whole text, which a key would keep in memory. */
const VIEW_LENGTH = 13;

/** The words of a text as they are written. */
export function spellings(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The one tokenizer, for rows and queries alike. */
export function wordOf(spelling: string): Word {
  let word = recent.get(spelling);
  if (!word) {
    if (recent.size >= MAX_RECENT) [earlier, recent] = [recent, new Map<string, Word>()];
    const copy = spelling.length < VIEW_LENGTH ? spelling : Buffer.from(spelling).toString();
    recent.set(copy, (word = earlier.get(copy) ?? analyse(copy)));
  }
  return word;
}

/** The pieces of a word as they are written. Runs of a script without spaces are pieces of their own. */
export function piecesOf(spelling: string): string[] {
  return spelling
    .split(UNSPACED_RUN)
    .flatMap((run, index) => (index % 2 ? run : run.split(PIECE_BORDER)))
    .filter(Boolean);
}

/** Lower case, without accents. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]/gu, '')
    .replaceAll('ß', 'ss')
    .replaceAll('ς', 'σ')
    .normalize();
}

/** The words that have this term although they do not start like it. */
export function irregularForms(term: string): string[] {
  return IRREGULAR.get(term) ?? [];
}

export function isUnspaced(text: string): boolean {
  return UNSPACED_RUN.test(text);
}

function analyse(spelling: string): Word {
  if (/^[A-Z]?[a-z]+$/.test(spelling)) {
    const plain = spelling.toLowerCase();
    const allParts = [stem(plain)];
    const parts = STOP_WORDS.has(plain) ? NONE : allParts;
    return {
      parts,
      allParts,
      wholes: NONE,
      plain,
      smallWordOf: smallWordOf(plain),
      spelledLike: 0,
      stemmed: undefined,
    };
  }
  const text = spelling.normalize().replace(ELISION, '');
  const { parts, allParts, wholes } = split(text);
  const plain = ORDINARY.test(text) ? text.replace('İ', 'i').toLowerCase() : undefined;
  return {
    parts,
    allParts,
    wholes,
    plain,
    smallWordOf: plain ? smallWordOf(plain) : 0,
    spelledLike: plain ? spelledLike(plain) : 0,
    stemmed: undefined,
  };
}

function split(spelling: string): Terms {
  const text = spelling.normalize('NFKC').replace(CONTRACTION, '');
  const word: Terms = { parts: [], allParts: [], wholes: [] };
  const pieces = piecesOf(text).map((piece) => fold(stemByScript(piece.toLowerCase())));
  for (const piece of pieces.filter(Boolean)) {
    const characters = isUnspaced(piece) ? Array.from(piece) : [];
    const parts = characters.length > 1 ? bigrams(characters) : [stem(piece)];
    word.allParts.push(...parts);
    if (!STOP_WORDS.has(piece)) word.parts.push(...parts);
    if (characters.length > 1) word.wholes.push(...characters);
  }
  if (word.allParts.length > 1) word.wholes.push(...text.split(UNSPACED_RUN).flatMap(compoundsOf));
  // An identifier such as `toBe` is all stop words, but is none itself.
  return word.parts.length > 0 ? word : { ...word, parts: word.wholes, wholes: [] };
}

/** Joined without their separators, so that fooBar, foo_bar, foo-bar and foobar are one term. */
function compoundsOf(text: string): string[] {
  if (isUnspaced(text)) return [];
  const names = new Set([...text.split(/[./\\:]/), text.split(/[/\\:]/).at(-1) ?? '', text]);
  return [...names].filter((name) => PIECE_BORDER.test(name)).flatMap((name) => stem(fold(name)) || []);
}

function bigrams(characters: string[]): string[] {
  return characters.slice(1).map((second, index) => `${characters[index]}${second}`);
}

function stem(folded: string): string {
  if (folded.length > MAX_TERM) return folded.slice(-MAX_TERM).replace(/^[\udc00-\udfff]/, '');
  return /^[a-z]+$/.test(folded) ? stemmer(PLAIN_FORMS.get(folded) ?? folded) : folded;
}
