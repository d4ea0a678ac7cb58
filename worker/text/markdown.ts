import { keyOf } from './text.ts';

/** Gives the marks and the text. */
export const HEADING = /^(#{1,6})[ \t\u00a0]+(\S.*)/;

/** The parts of a decision record mean little apart from each other. */
export const PART_OF_RECORD =
  /^(?:status|date|context(?: and problem statement)?|decision(?: drivers| outcome)?|rationale|(?:positive |negative )?consequences|(?:considered )?(?:options|alternatives)(?: considered)?|why|how to apply):?$/i;

const FRONT_MATTER = /^---\n\n?(?=[\w-]+:)([^]{0,4000}?)\n---(?:\n|$)/;
const FIELD = /^ *(title|description|type): *(?:[>|]-?\n)?(.*(?:\n {2,}(?![\w-]+:)\S.*)*)/gim;

/** The fields that say what a note is, and the text after them. */
export function splitFrontMatter(text: string): {
  fields: Partial<Record<'title' | 'description' | 'type', string>>;
  body: string;
} {
  const [whole = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const entries = [...yaml.matchAll(FIELD)].map(([, name = '', value = '']): [string, string] => [
    name.toLowerCase(),
    value
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2'),
  ]);
  return { fields: Object.fromEntries(entries), body: text.slice(whole.length) };
}

/** Equal for the chunks of a note that stand under the same headings. */
export function sectionKeyOf(chunk: string): string {
  const blocks = splitFrontMatter(chunk).body.split('\n\n');
  const end = blocks.findIndex((block) => !HEADING.test(block));
  return keyOf(blocks.slice(0, end).join('\n'));
}

const FENCE = /^ *(`{3,}(?=[^`]*$)|~{3,})/;

/** The marks of the code block that is open after this line, given those before it. Empty outside one. */
export function fenceAfter(fence: string, line: string): string {
  const marks = FENCE.exec(line)?.[1];
  if (!marks || !fence) return marks ?? fence;
  return marks.startsWith(fence) && line.trim() === marks ? '' : fence;
}
