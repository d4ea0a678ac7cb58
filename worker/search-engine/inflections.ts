// Every word in Latin letters has its English stem. Where a text is in another language, the word also gets that
// language's stem, as a term apart. So "Dateien" finds "Datei", while "server" never finds "serve" in English text.
import { ALL_LANGUAGES, commonest, stemsIn, type Languages } from './languages.ts';
import { fold, spellings, wordOf, type Word } from './tokenizer.ts';

/** Starts each such term. No word can. */
export const FOREIGN = '≈';
const MIN_STEM = 3;
/** A text of up to so many words may be in any language, if it shows no sign of one. */
const FEW_WORDS = 12;

/** The terms that a word has in these languages. An identifier or a path has none. */
export function foreignTerms(word: Word, languages = ALL_LANGUAGES): string[] {
  if (word.plain === undefined || languages === 0 || word.parts.length === 0) return [];
  if (word.stemmed?.languages !== languages) {
    const stems = [...new Set(stemsIn(languages, word.plain).map(fold))];
    word.stemmed = { languages, terms: stems.filter((stem) => stem.length >= MIN_STEM).map((stem) => FOREIGN + stem) };
  }
  return word.stemmed.terms;
}

/** The foreign terms of a text's words. Each line has a language of its own, since people paste English into theirs. */
export function foreignTermsIn(text: string): string[] {
  const lines = text.split('\n').map((line) => spellings(line).map(wordOf));
  const words = lines.flat();
  const usual = languagesOf(words) ?? (words.length <= FEW_WORDS ? ALL_LANGUAGES : 0);
  return lines.flatMap((line) => {
    const languages = languagesOf(line) ?? usual;
    return line.flatMap((word) => foreignTerms(word, languages | word.spelledLike));
  });
}

/** Whether `foreignTermsIn` can give anything for a text of these words. */
export function mayBeForeign(words: Word[]): boolean {
  return (
    words.some((word) => word.smallWordOf | word.spelledLike) || (words.length <= FEW_WORDS && !words.some(isEnglish))
  );
}

/** Whether a query is so long that it would show a sign of another language, and shows none. */
export function isPlainlyEnglish(written: string[]): boolean {
  return written.length > FEW_WORDS && !languagesOf(written.map(wordOf));
}

/** The words of a query without the small words of its language, if it has two of those and is not English. */
export function withoutSmallWords(written: string[]): string[] {
  const words = written.map(wordOf);
  const languages = commonest(
    words.map((word) => word.smallWordOf),
    Math.max(2, words.filter(isEnglish).length),
  );
  const kept = written.filter((spelling) => !(wordOf(spelling).smallWordOf & languages));
  return kept.length > 0 ? kept : written;
}

/** Zero for English, and undefined if nothing tells. English shares small words with the others, so it loses a tie. */
function languagesOf(words: Word[]): Languages | undefined {
  const english = words.filter(isEnglish).length;
  const signs = words.map((word) => word.smallWordOf | word.spelledLike).filter(Boolean);
  return english + signs.length === 0 ? undefined : commonest(signs, Math.max(1, english));
}

function isEnglish({ plain = '', parts }: Word): boolean {
  return parts.length === 0 && plain.length > 2;
}
