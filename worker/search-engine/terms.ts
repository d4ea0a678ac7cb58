import { spellings, wordOf } from './tokenizer.ts';

/** The distinct stemmed content terms of a text, in order of appearance. */
export function terms(text: string): string[] {
  return [...new Set(spellings(text).flatMap((spelling) => wordOf(spelling).parts))];
}

/** How alike two lists of distinct terms are, from 0 to 1: those in both, as a share of those in either. */
export function overlap(a: string[], b: string[]): number {
  const inB = new Set(b);
  const shared = a.filter((term) => inB.has(term)).length;
  return shared && shared / (a.length + b.length - shared);
}
