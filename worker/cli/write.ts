// `cairn add` and `cairn edit`.
import { isAbsolute } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import type { Memory, MemoryDetail, MemoryType } from '../contract/memory.ts';
import type { Args } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { isRule } from '../contract/standing.ts';
import { flat } from '../contract/text-lines.ts';
import { statIfAny } from '../core/files.ts';
import { oneLine } from '../text/text.ts';
import { inEditor } from './editor.ts';
import { memoryIdOf, requireMemory } from './ids.ts';
import { withLink, type Context, type Link } from './link.ts';
import { changesBetween, formOf, SECTIONS, type Fields } from './memory-form.ts';
import { namedProject, storedFile, type InProject } from './place.ts';
import { Misuse, print, printJson, say } from './terminal.ts';

interface Lists {
  fact?: string[];
  file?: string[];
  concept?: string[];
}

export interface AddOptions extends InProject, Lists {
  type: MemoryType;
  title?: string;
  everywhere?: true;
}

export interface EditOptions extends Omit<Fields, 'facts' | 'files' | 'concepts'>, Lists {
  everywhere?: boolean;
}

type Changes = Fields & { everywhere?: boolean };

export async function add(context: Context, words: string[], options: AddOptions): Promise<void> {
  const { type, title, everywhere, project: folder = process.cwd() } = options;
  if (everywhere && type !== 'preference')
    throw new Misuse('Only a rule holds everywhere. Leave out --type or --everywhere.');
  const memory = await withLink(context, 'read', async (link) => {
    const narrative = (await typedOrPiped(words.join(' '))).trim();
    if (!narrative) throw new Misuse('The text is empty. Give it as an argument, or give - and pipe it in.');
    const isFolder = isAbsolute(folder) && statIfAny(folder)?.isDirectory();
    const projectId = await (isFolder
      ? link.ask('projects.at', { folder, create: true })
      : namedProject(link, options));
    const draft = { ...listsIn(options), type, title: title ?? titleOf(narrative), narrative, everywhere };
    return requireMemory(link, (await link.ask('memories.add', { ...draft, projectId: projectId ?? 0 })).id);
  });
  report(context, 'Added', memory);
}

export async function edit(context: Context, given: string, options: EditOptions & { json?: true }): Promise<void> {
  const id = memoryIdOf(given);
  const { fact: _fact, file: _file, concept: _concept, json: _json, ...fields } = options;
  const flags: Changes = { ...fields, ...listsIn(options) };
  const before = await withLink(context, 'read', (link) => requireMemory(link, id));
  const save = (changes: Changes): Promise<MemoryDetail | undefined> =>
    withLink(context, 'read', (link) => saveChanges(link, before, changes));
  if (flags.narrative) flags.narrative = await typedOrPiped(flags.narrative);
  const form = formOf(fieldsOf(before));
  const saved = await (Object.keys(flags).length > 0
    ? save(flags)
    : inEditor(context.env, form, (edited) => save(changesBetween(form, edited))));
  if (saved) return report(context, 'Edited', saved);
  if (context.json) printJson(before);
  say('Nothing was changed.');
}

/** Undefined if there was nothing to save. */
async function saveChanges(link: Link, before: Memory, changes: Changes): Promise<MemoryDetail | undefined> {
  const { id } = before;
  const now = await requireMemory(link, id);
  const [then, stored] = [fieldsOf(before), fieldsOf(now)];
  for (const key of Object.keys(changes).filter((name) => name !== 'everywhere') as (keyof Fields)[]) {
    if (key === 'type' && now.kind === 'summary') throw new Misuse(`#${id} is a turn's summary, which has no type.`);
    if (key in SECTIONS && now.kind !== 'summary')
      throw new Misuse(`#${id} is no summary, so it has no such section. Change its text instead.`);
    if (!isDeepStrictEqual(then[key], stored[key])) throw new Refusal(`#${id} has changed meanwhile. Edit it again.`);
  }
  const current = { ...stored, everywhere: now.everywhere };
  const fields = { ...current, ...followingChange(now, changes), ...changes };
  if (isDeepStrictEqual(fields, current)) return undefined;
  const { request, investigated = '', learned = '', nextSteps = '', notes = '', type = 'change', ...rest } = fields;
  await link.ask('memories.edit', {
    ...rest,
    id,
    type,
    everywhere: changes.everywhere ?? (now.everywhere && type === 'preference'),
    // A model's summary has no request, which is not the same as an empty one.
    sections: { request: request || (now.sections?.request && ''), investigated, learned, nextSteps, notes },
  } as Args<'memories.edit'>);
  return requireMemory(link, id);
}

/** Where the title only repeats the text, a change to one must not leave the old words standing in the other. */
function followingChange({ title, narrative }: Memory, changes: Changes): Fields {
  const repeats = [titleOf(narrative), oneLine(narrative, 300)].includes(title);
  if (changes.narrative && repeats) return { title: titleOf(changes.narrative) };
  return changes.title && title === narrative ? { narrative: changes.title } : {};
}

function fieldsOf({ kind, type, title, narrative, sections, facts, files, concepts }: Memory): Fields {
  const noSections = { request: '', investigated: '', learned: '', nextSteps: '', notes: '' };
  return {
    title,
    narrative,
    facts,
    files,
    concepts,
    ...(kind === 'summary' ? { ...noSections, ...sections } : { type: type ?? '' }),
  };
}

/** An empty value, as in `--fact ''`, makes an empty list. */
function listsIn(options: Lists & InProject): Pick<Fields, 'facts' | 'files' | 'concepts'> {
  const { fact, file, concept } = options;
  return {
    ...(fact && { facts: fact.filter(Boolean) }),
    ...(file && { files: file.filter(Boolean).map((path) => storedFile(path, options)) }),
    ...(concept && { concepts: concept.filter(Boolean) }),
  };
}

/** The first sentence, or the start of a long one. */
function titleOf(text: string): string {
  return /^.{1,139}?(?:[.!?。](?=\s|$)|(?=\r?\n|$))/.exec(text.trim())?.[0] ?? oneLine(text, 80);
}

function typedOrPiped(text: string): Promise<string> | string {
  return text === '-' ? textOf(process.stdin) : text;
}

function report(context: Context, verb: string, memory: MemoryDetail): void {
  const { id, kind, type, title, project, everywhere, current } = memory;
  if (context.json) return printJson(memory);
  print(
    flat(
      `${verb} ${isRule(memory) ? 'rule' : (type ?? kind)} #${id} in ${everywhere ? 'every project' : project}: ${title}`,
    ),
  );
  if (!current) say(`It is retired, so it is not recalled. \`cairn restore ${id}\` brings it back.`);
}
