import type { Memory } from '../contract/memory.ts';
import type { Meaning } from '../search-engine/rank.ts';
import { stripTags } from '../text/strip-tags.ts';
import { head } from '../text/text.ts';
import type { About } from './excerpt.ts';
import { subjectOf } from '../search/subject.ts';

export interface Relevant {
  memory: Memory;
  about: About;
  /** For the receipt. */
  why: string;
  /** It is worth giving even beside another. */
  isSure: boolean;
}

/** What a prompt asks about. */
export interface Asking {
  text: string;
  /** Its telling words, as they are searched for. */
  words: string;
  meaning?: Meaning;
}

/** Words of the prompt that are searched for. Each costs a lookup, and people put the request before what they paste. */
const MOST_WORDS = 32;

export function askingOf(prompt: string, meaning?: Meaning): Asking {
  const text = head(stripTags(prompt).stripped, 4000);
  const words = [...new Set(text.split(/\s+/))].filter((word) => subjectOf(word).length > 0);
  return { text, words: words.slice(0, MOST_WORDS).join(' '), meaning };
}
