// A memory as text for an editor: each part under a line such as `=== Title ===`.
import type { MemoryEdit, SummarySections } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';

export const SECTIONS = {
  request: 'Request',
  investigated: 'Investigated',
  learned: 'Learned',
  nextSteps: 'Next steps',
  notes: 'Notes',
} satisfies Record<keyof SummarySections, string>;

const PARTS = {
  title: 'Title',
  type: 'Type',
  narrative: 'Text',
  ...SECTIONS,
  facts: 'Facts',
  files: 'Files',
  concepts: 'Concepts',
};

/** The parts that a memory has, side by side. A summary has sections, and any other memory a type. */
export type Fields = Partial<
  Pick<MemoryEdit, 'title' | 'narrative' | 'facts' | 'files' | 'concepts'> & SummarySections & { type: string }
>;

const MARKER = /^=== *(.+?) *===[ \t]*$/m;
/** A line of the text that looks like a marker gets a backslash, as does one that looks like such a line. */
const ESCAPABLE = /^\\*===/gm;
const ESCAPED = /^\\(?=\\*===)/gm;

const ADVICE = `Edit the text under each === line, then save and close. Lists have one entry on each line.
To cancel, save nothing or empty the file. These first lines are not read.`;

export function formOf(fields: Fields): string {
  const parts = (Object.keys(PARTS) as (keyof Fields)[]).flatMap((key) => {
    const value = fields[key];
    const text = Array.isArray(value) ? value.map((entry) => entry.replace(/\s*\n\s*/g, ' ')).join('\n') : value;
    return text === undefined ? [] : `=== ${PARTS[key]} ===\n${text.replace(ESCAPABLE, '\\$&')}`.trimEnd();
  });
  return `${[ADVICE, ...parts].join('\n\n')}\n`;
}

/** Only the parts that differ between the two forms, so that all others stay exactly as they are stored. */
export function changesBetween(before: string, after: string): Fields {
  if (!after.trim()) return {};
  const [old, edited] = [partsOf(before), partsOf(after)];
  if (edited.size === 0)
    throw new Refusal('The lines such as === Title === are gone, so the parts cannot be told apart.');
  const keys = [...new Set([...old.keys(), ...edited.keys()])].filter(
    (key) => old.get(key) !== (edited.get(key) ?? ''),
  );
  return Object.fromEntries(
    keys.map((key) => {
      const text = edited.get(key) ?? '';
      const isList = key === 'facts' || key === 'files' || key === 'concepts';
      return [
        key,
        isList ? text.split('\n').flatMap((line) => line.trim() || []) : key === 'type' ? text.toLowerCase() : text,
      ];
    }),
  );
}

function partsOf(form: string): Map<keyof Fields, string> {
  const [, ...pieces] = form
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .split(MARKER);
  const parts = new Map<keyof Fields, string>();
  for (let index = 0; index < pieces.length; index += 2) {
    const [name = '', text = ''] = pieces.slice(index, index + 2);
    const key = (Object.keys(PARTS) as (keyof Fields)[]).find((one) => PARTS[one].toLowerCase() === name.toLowerCase());
    if (!key) throw new Refusal(`A memory has no part called ${name}. Put a \\ before that line to keep it as text.`);
    if (parts.has(key)) throw new Refusal(`The part ${name} is there twice.`);
    parts.set(key, text.replace(ESCAPED, '').trim());
  }
  return parts;
}
