import { posix } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import { isGuess, isRule } from '../contract/standing.ts';
import { dayOf } from '../contract/wording.ts';
import { findConversation } from '../conversations/conversations.ts';
import { Core } from '../core/core.ts';
import { isTakenBack } from '../memory/turn-fate.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { listOf, oneLine } from '../text/text.ts';
import { type About, excerpter } from './excerpt.ts';
import { freshnessOf } from './freshness.ts';
import { subjectOf } from '../search/subject.ts';

/** Characters of a memory's body: always, and as there is more room. */
export const LENGTHS = { gist: 110, some: 350, detail: 700, more: 1000, full: 1500 };

/** `#12 decision, 2026-01-31: Its title` */
export function headline(memory: Memory): string {
  const { id, kind, type, at, title, quote } = memory;
  const what = isRule(memory) ? 'rule' : type === 'preference' ? 'note' : (type ?? kind);
  return `#${id} ${what}, ${dayOf(at)}: ${quote ? `“${oneLine(quote, LENGTHS.detail)}”` : oneLine(title, 140)}`;
}

/** Words a memory on one line, with about `length` characters of its body. `about` decides which of its parts come first. */
export function describer(memory: Memory, about?: About): (length: number) => string {
  const opening = headline(memory);
  if (memory.quote) return () => opening;
  const body = memory.kind === 'summary' ? turnBody(memory, about) : writtenBody(memory, about);
  return (length) => [opening, body(length)].filter(Boolean).join(' — ');
}

/** What a memory says beyond its title. */
function writtenBody(memory: Memory, about?: About): (length: number) => string {
  const { title, narrative, facts } = memory;
  const [opening = ''] = /^.{1,200}?(?:[.!?。](?=\s|$)|$)/.exec(narrative) ?? [];
  const rest = restates(opening, title) ? narrative.slice(opening.length).trim() : narrative;
  const parts = [rest, ...facts.filter((fact) => !narrative.includes(fact))].filter(Boolean);
  const asked = [...(about?.keys() ?? [])];
  if (about) parts.sort((a, b) => overlap(terms(b), asked) - overlap(terms(a), asked));
  return (length) => oneLine(parts.join(' · '), isRule(memory) ? LENGTHS.detail : length);
}

/** What a turn did and learned. In format 1, the local observer filled `learned` by guessing. */
export function accountOf({ narrative, sections, author, edited }: Memory): string {
  return author === 'local' && !edited ? narrative : `${narrative}\n${sections?.learned ?? ''}`;
}

function turnBody(memory: Memory, about?: About): (length: number) => string {
  const { title, facts, files, sections } = memory;
  const request = sections?.request ?? '';
  const asked = restates(request, title) ? '' : request;
  const excerpt = excerpter(accountOf(memory), about);
  const commit = facts.findLast((fact) => fact.startsWith('Committed '));
  return (length) =>
    [
      asked && `Asked: “${oneLine(asked, Math.min(200, 100 + length / 6))}”`,
      `${request ? 'The agent said: ' : ''}${excerpt(130 + length * 0.7)}`,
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
