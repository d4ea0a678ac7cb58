// The Markdown in which memories are shared. People review and edit it, so reading takes more than writing gives.
import querystring from 'node:querystring';
import * as z from 'zod';
import { type MemoryDraft, memoryDraftSchema } from '../contract/memory.ts';
import { parse, Refusal } from '../contract/rpc.ts';
import { fenceAfter } from '../text/markdown.ts';
import { line, lines, unescaped } from './escape.ts';

const FORMAT = 1;
const name = z.string().min(1).max(500);
const headerSchema = z.object({
  project: name,
  remote: name.nullish(),
  by: name.optional(),
  /** Tells a later copy of this file, wherever it is saved. */
  fileId: name.optional(),
});
export type SharedHeader = z.output<typeof headerSchema>;

export interface SharedEntry extends MemoryDraft {
  /** The same for every later text of it. An entry that was added by hand has none. */
  id?: string;
  /** Such as 2026-01-31. */
  day?: string;
}

/** A formatter or a site generator may put a few lines above it. */
export const SHARED_HEADER = /^<!-- cairn-shared (\d+) (.*)-->/m;
const ID = /^<!-- id: (\S+) -->$/;
const ABOUT = /^\*\*(\w+)\*\*(?: · (\d{4}-\d\d-\d\d))?$/;
const LISTS = { facts: 'Facts', files: 'Files', concepts: 'Concepts' } as const;
type List = keyof typeof LISTS;
const LIST_NAMES = Object.keys(LISTS) as List[];

/** The file, with a piece for each batch. It holds no time of writing, so a diff shows only what changed. */
export function* writeShared(header: SharedHeader, batches: Iterable<SharedEntry[]>): Generator<string> {
  yield (
    `<!-- cairn-shared ${FORMAT} ${JSON.stringify(header).replaceAll('>', '\\u003e')} -->\n` +
    `\n# Memories of ${line(header.project)}\n` +
    `\nShared by ${line(header.by ?? 'a teammate')}. Run \`cairn import\` on this file to add them to your own.\n`
  );
  for (const entries of batches) yield entries.map(sectionOf).join('');
}

function sectionOf(entry: SharedEntry): string {
  const { id = '', type, day, title, narrative } = entry;
  const lists = LIST_NAMES.filter((list) => entry[list].length > 0).map(
    (list) => `\n### ${LISTS[list]}\n\n${entry[list].map((item) => `- ${line(item)}\n`).join('')}`,
  );
  return `\n## ${line(title)}\n\n<!-- id: ${encodeURIComponent(id)} -->\n\n**${type}** · ${day}\n\n${lines(narrative)}\n${lists.join('')}`;
}

export function readShared(text: string): { header: SharedHeader; entries: SharedEntry[] } {
  const all = text.split(/\r\n?|\n/).map((one) => one.trimEnd());
  const unmerged = all.findIndex((one) => one.startsWith('<<<<<<< '));
  if (unmerged >= 0) throw new Refusal(`Line ${unmerged + 1}: It has a merge conflict. Resolve that first.`);
  const header = headerOf(text);

  const sections: { start: number; lines: string[] }[] = [];
  let fence = '';
  for (const [index, one] of all.entries()) {
    fence = fenceAfter(fence, one);
    if (!fence && one.startsWith('## ')) sections.push({ start: index + 1, lines: [] });
    sections.at(-1)?.lines.push(one);
  }
  const entries = sections.map((section) => {
    try {
      return entryOf(section.lines);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`The memory at line ${section.start}: ${error.message}`) : error;
    }
  });
  return { header, entries };
}

function headerOf(text: string): SharedHeader {
  const [, format, json = ''] = SHARED_HEADER.exec(text) ?? [];
  if (Number(format) > FORMAT) throw new Refusal('A newer Cairn wrote this. Update Cairn.');
  try {
    return headerSchema.parse(JSON.parse(json));
  } catch (error) {
    throw new Refusal('Its cairn-shared comment is damaged. Export it again.', { cause: error });
  }
}

function entryOf([heading = '', ...rest]: string[]): SharedEntry {
  const lists: Record<List, string[]> = { facts: [], files: [], concepts: [] };
  const narrative: string[] = [];
  let items: string[] | undefined;
  let id, type, day;
  let fence = '';
  for (const one of rest) {
    fence = fenceAfter(fence, one);
    const list = LIST_NAMES.find((each) => one.toLowerCase() === `### ${each}`);
    const item = /^[-*+] (.*)/.exec(one)?.[1];
    if (fence) narrative.push(one);
    else if (list) items = lists[list];
    else if (ID.test(one)) id = ID.exec(one)?.[1];
    else if (!type && ABOUT.test(one)) [, type, day] = ABOUT.exec(one) ?? [];
    else if (items && item) items.push(unescaped(item));
    else if (items && one.startsWith(' ')) items.push(`${items.pop() ?? ''} ${unescaped(one.trim())}`);
    else narrative.push(unescaped(one));
  }
  if (!type) throw new Refusal('It has no line with its type, such as **decision**.');
  const title = unescaped(heading.slice(3));
  const body =
    narrative
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim() || title;
  // What a model wrote may be longer than what a person may type, so the file's own limit stands for the lengths.
  const draft = parse(memoryDraftSchema.pick({ type: true }), { type: type.toLowerCase() });
  return { ...draft, ...lists, title, narrative: body, id: id && querystring.unescape(id), day };
}
