import type { Memory } from '../contract/memory.ts';
import { isRule } from '../contract/standing.ts';
import { dayOf } from '../contract/wording.ts';
import { promptBefore, promptsAfter, type TypedPrompt, typedPromptById } from '../conversations/prompts.ts';
import { Core } from '../core/core.ts';
import { Db } from '../db/db.ts';
import { turnsOf } from '../memory/turn-fate.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import type { Search } from '../search/search.ts';
import { ownWords, sentencesIn } from '../text/own-words.ts';
import { head, oneLine } from '../text/text.ts';
import { allTermsOf, namesIn, subjectOf } from '../search/subject.ts';

// The last word travels with the first. Nothing here understands a prompt: the agent reads it, in any language.

export interface LaterWords {
  /** To follow the memory's own line. */
  text: string;
  messageIds: number[];
}

/** Characters that are quoted of the prompts that came next, of one that names the subject, and of a mere verdict. */
const QUOTED = { next: 170, naming: 150, verdict: 80 };
/** How many of a project's prompts may have a term that still counts as rare: at least so many, or this share. */
const RARE = { word: { count: 4, share: 0.01 }, name: { count: 12, share: 0.03 }, ever: 60 };
/** A subject of so few terms is one plain statement. */
const PLAIN = 5;
const MOST_TERMS = 16;
const LISTED_FILES = / \([^()]*\.\w[^()]*\)$|^Changed \S+\.\w.*/;
/** How many of the prompts that name the subject are read. */
const READ = 6;

interface Reader {
  /** Whether the agent has this prompt in its context. */
  isKnown?: (prompt: TypedPrompt) => boolean;
  /** Leaves out the request before, next words that are too long to be a verdict, and all but one later prompt. */
  inBrief?: boolean;
}

/** What the user said after a memory's turn, and later about its subject. */
export function laterWords(
  core: Core,
  search: Search,
  memory: Memory,
  { isKnown = () => false, inBrief = false }: Reader = {},
): LaterWords {
  const [turnId] = turnsOf(core.db, memory.id);
  const next =
    turnId === undefined || isRule(memory)
      ? []
      : nextPrompts(core.db, turnId).filter(
          (prompt) =>
            !isKnown(prompt) && !isMessageWithheld(core, prompt) && !(inBrief && prompt.text.length > QUOTED.verdict),
        );
  const naming = namingPrompts(core, search, memory, isKnown).filter(
    ({ prompt }) => !next.some(({ id }) => id === prompt.id),
  );
  const chosen = naming
    .sort((a, b) => b.weight - a.weight)
    .filter(({ words }, index, all) => all.findIndex((other) => other.words === words) === index)
    .slice(0, inBrief ? 1 : 2)
    .sort((a, b) => a.prompt.at - b.prompt.at);
  const leadUp = turnId !== undefined && !inBrief && isFollowUp(memory) ? promptBefore(core.db, turnId) : undefined;
  const before = leadUp && !isMessageWithheld(core, leadUp) ? leadUp : undefined;
  const parts = [
    before && `The user had asked before: “${oneLine(before.text, QUOTED.next)}”`,
    next.length > 0 &&
      `The user said next: ${next.map(({ text }) => `“${oneLine(text, QUOTED.next)}”`).join(', then ')}`,
    ...chosen.map(
      ({ prompt, words }) => `Later, on ${dayOf(prompt.at)}, the user said: “${oneLine(words, QUOTED.naming)}”`,
    ),
  ];
  return {
    text: parts.map((part) => (part ? ` [${part}]` : '')).join(''),
    messageIds: [...(before ? [before] : []), ...next, ...chosen.map(({ prompt }) => prompt)].map(({ id }) => id),
  };
}

/** Whether the user has since said anything of a memory's subject. */
export function wasNamedLater(
  core: Core,
  search: Search,
  memory: Memory,
  isKnown: (prompt: TypedPrompt) => boolean,
): boolean {
  return namingPrompts(core, search, memory, isKnown).length > 0;
}

/** "Yes, do that" says what was asked only together with the request before it. */
function isFollowUp({ sections }: Memory): boolean {
  return sections?.request !== undefined && subjectOf(sections.request).length < 2;
}

/** A word as short as "commit it" leaves room for the verdict after it. */
function nextPrompts(db: Db, turnId: number): TypedPrompt[] {
  const prompts = promptsAfter(db, turnId, 2);
  return prompts.slice(0, (prompts[0]?.text.length ?? 0) < 40 ? 2 : 1);
}

/** A heading, or a few words with no stop, of a longer text says nothing of anything. */
function isLabel(sentence: string): boolean {
  return sentence.startsWith('#') || /^\p{sc=Latin}+(?: \p{sc=Latin}+)?$/u.test(sentence.trim());
}

interface Naming {
  prompt: TypedPrompt;
  /** Its sentences around the subject. */
  words: string;
  /** A name counts for more than a word, and a statement for more than a question, so that a mention in passing displaces no verdict. */
  weight: number;
}

/** Latest first, those with a name before the others. It leaves out the memory's own turn, and what `isKnown`. */
function namingPrompts(
  core: Core,
  search: Search,
  memory: Memory,
  isKnown: (prompt: TypedPrompt) => boolean,
): Naming[] {
  const [turnId] = turnsOf(core.db, memory.id);
  const { title, quote, sections, concepts, projectId, at } = memory;
  // A turn's title may list its files, which later prompts name for any number of reasons.
  const said = [quote ?? title.replace(LISTED_FILES, ''), head(sections?.request ?? '', 200), ...concepts].join('. ');
  const names = namesIn(said).slice(0, MOST_TERMS / 2);
  const subject = subjectOf(said);
  const wanted = [...new Set([...names, ...subject])].slice(0, MOST_TERMS);
  const { prompts, byTerm } = search.mentions(wanted, { projectId, most: RARE.ever });
  const rare = wanted.filter((term, index) => {
    const { count, share } = names.includes(term) ? RARE.name : RARE.word;
    return (byTerm[index]?.length ?? Infinity) <= Math.max(count, share * prompts);
  });
  const latestWith = (some: string[]): number[] =>
    core.db.values<number>(
      `SELECT id FROM pending_messages WHERE id IN (SELECT value FROM json_each(?)) AND at >= ? ORDER BY at DESC, id DESC LIMIT ${READ}`,
      JSON.stringify(some.flatMap((term) => byTerm[wanted.indexOf(term)] ?? [])),
      at,
    );
  return [...new Set([...latestWith(rare.filter((term) => names.includes(term))), ...latestWith(rare)])]
    .flatMap((id) => typedPromptById(core.db, id) ?? [])
    .filter((prompt) => prompt.turnId !== turnId && !isKnown(prompt) && !isMessageWithheld(core, prompt))
    .flatMap((prompt) => {
      const isShort = prompt.text.length <= QUOTED.naming;
      const own = sentencesIn(ownWords(head(prompt.text, 2000)));
      const naming = own.find(
        ({ text }) => (isShort || !isLabel(text)) && rare.some((term) => allTermsOf(text).has(term)),
      );
      const words = naming && (isShort ? prompt.text : prompt.text.slice(naming.start, naming.end));
      const has = allTermsOf(words ?? '');
      const shared = rare.filter((term) => has.has(term));
      const focus = shared.length / Math.max(1, subjectOf(words ?? '').length);
      // One ordinary word is enough only where there is little else to the subject.
      const namesIt = shared.some((term) => names.includes(term));
      const isAboutIt =
        namesIt || (shared.length > 0 && (subject.length <= PLAIN || (shared.length > 1 && focus >= 1 / 4)));
      return words && isAboutIt
        ? { prompt, words, weight: 2 * Number(namesIt) + Number(!/[?？]\s*$/.test(words)) }
        : [];
    });
}
