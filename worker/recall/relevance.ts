import type { Memory } from '../contract/memory.ts';
import { currentInLine, getMemory } from '../memory/read.ts';
import type { Meaning } from '../search-engine/rank.ts';
import type { Match, MatchOptions } from '../search/match.ts';
import { stripTags } from '../text/strip-tags.ts';
import { head } from '../text/text.ts';
import { mayBeGiven, type Scene } from './items.ts';
import { subjectOf } from './subject.ts';

export interface Relevant {
  memory: Memory;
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

export interface Candidate {
  match: Match;
  memory: Memory;
  /** Of what matched, which may be a memory that this one replaced. */
  title: string;
}

/** Words of the prompt that are searched for. Each costs a lookup, and people put the request before what they paste. */
const MOST_WORDS = 32;

export function askingOf(prompt: string, meaning?: Meaning): Asking {
  const text = head(stripTags(prompt).stripped, 4000);
  const words = [...new Set(text.split(/\s+/))].filter((word) => subjectOf(word).length > 0);
  return { text, words: words.slice(0, MOST_WORDS).join(' '), meaning };
}

export function candidatesOf(
  { core, search }: Scene,
  { words, meaning }: Asking,
  options: Omit<MatchOptions, 'meaning'>,
): Candidate[] {
  return (words ? search.match(words, { ...options, meaning }) : []).flatMap((match) => {
    const matched = getMemory(core.db, match.id);
    const memory = matched?.current ? matched : getMemory(core.db, currentInLine(core.db, match.id) ?? 0);
    return matched && memory && mayBeGiven(core, memory) ? { match, memory, title: matched.title } : [];
  });
}
