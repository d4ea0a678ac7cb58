import { posix } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import { isGuess, isRule } from '../contract/standing.ts';
import { dayOf } from '../contract/wording.ts';
import { findConversation } from '../conversations/conversations.ts';
import { Core } from '../core/core.ts';
import { Db } from '../db/db.ts';
import { turnsOf } from '../memory/turn-fate.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { sentencesIn } from '../text/own-words.ts';
import { listOf, oneLine } from '../text/text.ts';
import { skipsCheck } from '../tool-calls/commands.ts';
import { freshnessOf } from './freshness.ts';
import { subjectOf } from './subject.ts';

/** Characters of a memory's body: always, and as there is more room. */
export const LENGTHS = { gist: 110, some: 350, detail: 700, full: 1500 };

/** `#12 decision, 2026-01-31: Its title` */
export function headline(memory: Memory): string {
  const { id, kind, type, at, title, quote } = memory;
  const what = isRule(memory) ? 'rule' : type === 'preference' ? 'note' : (type ?? kind);
  return `#${id} ${what}, ${dayOf(at)}: ${quote ? `“${oneLine(quote, LENGTHS.detail)}”` : oneLine(title, 140)}`;
}

/** A memory on one line, with about `length` characters of its body. `about` decides which of its parts come first. */
export function describe(memory: Memory, length: number, about?: string[]): string {
  if (memory.quote) return headline(memory);
  const body =
    memory.kind === 'summary'
      ? turnBody(memory, length, about)
      : oneLine(bodyOf(memory, about), isRule(memory) ? LENGTHS.detail : length);
  return [headline(memory), body].filter(Boolean).join(' — ');
}

/** What a memory says beyond its title. */
function bodyOf({ title, narrative, facts }: Memory, about?: string[]): string {
  const [opening = ''] = /^.{1,200}?(?:[.!?。](?=\s|$)|$)/.exec(narrative) ?? [];
  const rest = restates(opening, title) ? narrative.slice(opening.length).trim() : narrative;
  const parts = [rest, ...facts.filter((fact) => !narrative.includes(fact))].filter(Boolean);
  if (about) parts.sort((a, b) => overlap(terms(b), about) - overlap(terms(a), about));
  return parts.join(' · ');
}

/** What a turn did and learned. In format 1, the local observer filled `learned` by guessing. */
export function accountOf({ narrative, sections, author, edited }: Memory): string {
  return author === 'local' && !edited ? narrative : `${narrative}\n${sections?.learned ?? ''}`;
}

function turnBody(memory: Memory, length: number, about?: string[]): string {
  const { title, facts, files, sections } = memory;
  const request = sections?.request ?? '';
  const account = accountOf(memory);
  const commit = facts.findLast((fact) => fact.startsWith('Committed '));
  return [
    request && !restates(request, title) && `Asked: “${oneLine(request, Math.min(250, 100 + length / 6))}”`,
    `${request ? 'The agent: ' : ''}${excerptOf(account, 130 + length / 2, about)}`,
    files.length > 0 &&
      `Changed ${listOf(
        files.map((file) => posix.basename(file)),
        3,
      )}.`,
    commit && `${commit.split(':', 1).join()}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whole sentences where it can: the first, then those that share most with `about`, in their own order. */
export function excerptOf(text: string, length: number, about: string[] = []): string {
  // A number in a list ends no sentence.
  const sentences = sentencesIn(text.replace(/^(?:- |\d+\. )/gm, '')).filter((sentence) => !skipsCheck(sentence.text));
  const isAbout = new Set(sentences.filter((one) => terms(one.text).filter((term) => about.includes(term)).length > 1));
  const [opening, ...rest] = sentences;
  const kept = new Set([opening]);
  let left = length - (opening?.text.length ?? 0);
  for (const sentence of rest.sort((a, b) => Number(isAbout.has(b)) - Number(isAbout.has(a)))) {
    if ((left -= sentence.text.length + 2) < 0) break;
    kept.add(sentence);
  }
  // A lead-in means nothing without what it leads to.
  for (const [index, sentence] of [...sentences.entries()].reverse())
    if (index > 0 && sentence.text.endsWith(':') && !kept.has(sentences[index + 1])) kept.delete(sentence);
  const pieces = sentences.flatMap((sentence, index) => {
    if (!kept.has(sentence)) return kept.has(sentences[index - 1]) ? '…' : [];
    return /[.!?:。！？：]$/.test(sentence.text) ? sentence.text : `${sentence.text};`;
  });
  return oneLine(pieces.join(' '), length + 20).replace(/;$/, '.');
}

function restates(text: string, title: string): boolean {
  return overlap(subjectOf(text), subjectOf(title)) >= 0.85 || text === title;
}

/** Empty for a memory that is as true as it was, as far as can be told. `agent` is the reader. */
export function labelsOf(core: Core, memory: Memory, { root, agent }: { root?: string; agent?: string }): string {
  const { changed, gone, unmergedBranch } = freshnessOf(core, memory, root);
  const some = (files: string[]): string =>
    oneLine(listOf(files.join().length > 60 ? files.map((file) => posix.basename(file)) : files, 2), 140);
  const worker = memory.kind === 'note' ? undefined : findConversation(core.db, memory.sessionId ?? '')?.agent;
  return [
    !memory.current && (memory.supersededBy ? `replaced by #${memory.supersededBy}` : 'no longer current'),
    memory.current && memory.supersededBy && `an unmerged branch replaces it with #${memory.supersededBy}`,
    memory.sharedBy && `shared by ${oneLine(memory.sharedBy, 60)}, not the user's words`,
    memory.current && memory.withdrawn && 'the file that it came from no longer says this',
    isTakenBack(core.db, memory) && 'the user took this turn back',
    isGuess(memory) && 'a guess, which the user has not confirmed',
    memory.everywhere && 'for every project',
    memory.type === 'preference' &&
      memory.author === 'agent' &&
      !isRule(memory) &&
      "an agent's note, not the user's words",
    worker && agent !== undefined && worker !== agent && !isRule(memory) && `from ${worker}`,
    unmergedBranch && `from unmerged branch ${oneLine(unmergedBranch, 80)}`,
    changed.length > 0 && `changed since: ${some(changed)}`,
    gone.length > 0 && `gone since: ${some(gone)}`,
  ]
    .map((label) => (label ? ` [${label}]` : ''))
    .join('');
}

export function isTakenBack(db: Db, { id, pinned, edited }: Pick<Memory, 'id'> & Partial<Memory>): boolean {
  const turns = pinned || edited ? [] : turnsOf(db, id);
  return turns.length > 0 && turns.every((turnId) => db.value('SELECT taken_back FROM turns WHERE id = ?', turnId));
}
