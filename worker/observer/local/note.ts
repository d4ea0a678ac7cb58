import { win32 } from 'node:path';
import type { MemoryType } from '../../contract/memory.ts';
import { head } from '../../text/text.ts';
import { HEADING, PART_OF_RECORD, splitFrontMatter } from '../../text/markdown.ts';
import type { NoteMaterial, ParsedObservation } from '../task/types.ts';
import { plain, statementsOf, titleOf } from './prose.ts';

const RULES_FILE = /^(?:claude(?:\.local)?\.md|agents\.md|contributing\.md|\.cursorrules|.*\.mdc)$/i;
const DESCRIBES = /architecture|overview|structure|layout|about|stack/i;
const TYPE_WORDS: [MemoryType, RegExp][] = [
  ['gotcha', /gotcha|pitfall|troubleshoot|known (?:issue|problem)|caveat|workaround/i],
  ['decision', /\badrs?\b|decision/i],
  ['preference', /\b(?:rules?|conventions?|style|guidelines?|preferences?|feedback)\b/i],
];
const DECISION_PART = /^#+ decision/im;
const MARKUP = /^\s*(?:<|\[?!\[)/;
/** What Claude Code puts at the top of every CLAUDE.md that it writes. */
const BOILERPLATE = /^This file provides guidance to Claude Code .{0,80}$/;
const FILE = /(?<=`)[\w.-]{1,60}(?:\/[\w.-]{1,60}){1,10}\.[a-z]{1,5}(?=`)/g;

/** A person wrote the chunk to be remembered, so it is kept word for word, as one memory. */
export function noteLocally({ path, text }: NoteMaterial): ParsedObservation[] {
  const { fields, body } = splitFrontMatter(text);
  const lines = body.trim().split('\n');
  const start = lines.findIndex((line, index) => {
    const heading = HEADING.exec(line)?.[2];
    return heading ? index > 0 && PART_OF_RECORD.test(heading) : line !== '';
  });
  const headings = lines
    .slice(0, start === -1 ? undefined : start)
    .map((line) => plain(head(HEADING.exec(line)?.[2] ?? '', 200)))
    .filter(Boolean);
  const narrative = head(start === -1 ? (fields.description ?? '') : lines.slice(start).join('\n'), 20_000);
  if (!/[\p{L}\p{N}]/u.test(narrative) || BOILERPLATE.test(narrative)) return [];

  const file = win32.basename(path);
  const statements = statementsOf(head(narrative, 1000), MARKUP).filter(({ kind }) => kind !== 'heading');
  const items =
    statements[0]?.kind === 'item' ? statements.filter(({ kind }) => kind === 'item') : statements.slice(0, 1);
  const opening = items.map(({ text }) => text.replace(/\.$/, '')).join('; ');
  const trail = headings.filter((heading) => heading.toLowerCase() !== file.toLowerCase()).slice(-2);
  const subject = (trail.at(-1) ?? '').replace(/^(?:adr)?[ -]?\d+[.:] */i, '');
  const topic = [...trail.slice(0, -1).map((heading) => titleOf(heading, 30)), subject].join(' › ');
  const named =
    fields.description || fields.title || (DECISION_PART.test(narrative) ? subject : topic.length >= 40 && topic);
  const title = titleOf(named || [topic, opening].filter(Boolean).join(': ')) || file;
  return [
    {
      type: typeOf(path, fields.type, headings, narrative) ?? 'discovery',
      title,
      narrative,
      facts: [],
      concepts: subject && subject.length <= 40 ? [subject] : [],
      files: [...new Set(narrative.match(FILE))].slice(0, 10),
    },
  ];
}

function typeOf(
  path: string,
  declared: string | undefined,
  headings: string[],
  narrative: string,
): MemoryType | undefined {
  if (/^(?:user|feedback)$/i.test(declared ?? '')) return 'preference';
  if (DECISION_PART.test(narrative)) return 'decision';
  for (const name of [declared ?? '', ...headings.toReversed(), ...path.split(/[\\/]/).slice(-2)]) {
    const type = TYPE_WORDS.find(([, words]) => words.test(name))?.[0];
    if (type) return type;
  }
  return RULES_FILE.test(win32.basename(path)) && !headings.some((heading) => DESCRIBES.test(heading))
    ? 'preference'
    : undefined;
}
