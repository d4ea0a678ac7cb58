import * as z from 'zod';
import { MEMORY_TYPES, type MemoryType } from '../../contract/memory.ts';
import type { MemoryContent } from '../../memory/store.ts';

// A column that older versions lack reads as empty.

const text = z
  .string()
  .nullish()
  .transform((value) => value?.trim() ?? '');
const strings = z.array(z.string());
const number = z.number().nullish();
const at = z.number().min(0).max(8.64e15).transform(Math.round);

/** A JSON array in text. Early versions wrote plain text there, which is one item. */
const list = text.transform((value): string[] => {
  if (!value) return [];
  try {
    return strings.safeParse(JSON.parse(value)).data ?? [];
  } catch {
    return [value];
  }
});

/** The two session ids, each under its present and its former name. */
const sessionIds = {
  content_session_id: text,
  claude_session_id: text,
  memory_session_id: text,
  sdk_session_id: text,
};

const written = {
  ...sessionIds,
  id: z.number(),
  project: text,
  merged_into_project: text,
  prompt_number: number,
  files_read: list,
  created_at_epoch: at,
};

export const ROWS = {
  sdk_sessions: z.object({ ...sessionIds, id: z.number(), project: text }),
  user_prompts: z.object({
    ...sessionIds,
    session_db_id: number,
    prompt_number: number,
    prompt_text: text,
    created_at_epoch: at,
  }),
  observations: z.object({
    ...written,
    type: text,
    text,
    title: text,
    subtitle: text,
    narrative: text,
    facts: list,
    concepts: list,
    files_modified: list,
  }),
  session_summaries: z.object({
    ...written,
    request: text,
    investigated: text,
    learned: text,
    completed: text,
    next_steps: text,
    notes: text,
    files_edited: list,
  }),
};

export type Table = keyof typeof ROWS;
export type Row<Name extends Table> = z.output<(typeof ROWS)[Name]>;

/** The types that Cairn lacks. Any other, as from a custom mode, is a change. Each stays findable as a concept. */
const OTHER_TYPES = new Map<string, MemoryType>([
  ['security_alert', 'gotcha'],
  ['security_note', 'discovery'],
  ['sensitive', 'gotcha'],
]);

type Clean = (text: string) => string;

/** The earliest versions have only `text`, and some observations only a title. */
export function observationOf(row: Row<'observations'>, clean: Clean): MemoryContent {
  const name = row.type.toLowerCase();
  const type = MEMORY_TYPES.find((known) => known === name);
  const [title, subtitle, body] = [clean(row.title), clean(row.subtitle), clean(row.narrative || row.text)];
  const facts = row.facts.map(clean);
  return {
    type: type ?? OTHER_TYPES.get(name) ?? 'change',
    title: title || subtitle || body || (facts[0] ?? ''),
    narrative: body || subtitle || title,
    facts: [...facts, title && body ? subtitle : ''].filter(Boolean),
    concepts: [...row.concepts, type ? '' : name.replaceAll('_', '-')].map(clean),
    files: [...row.files_modified, ...row.files_read].map(clean),
  };
}

export function summaryOf(row: Row<'session_summaries'>, clean: Clean): MemoryContent {
  const [request, completed] = [clean(row.request), clean(row.completed)];
  const sections = {
    investigated: clean(row.investigated),
    learned: clean(row.learned),
    nextSteps: clean(row.next_steps),
    notes: clean(row.notes),
  };
  return {
    type: null,
    title: [request, completed, ...Object.values(sections)].find(Boolean) ?? '',
    narrative: completed,
    facts: [],
    concepts: [],
    files: [...row.files_edited, ...row.files_read].map(clean),
    sections,
  };
}
