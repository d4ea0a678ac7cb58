import type { Memory } from '../contract/memory.ts';
import { dayOf } from '../contract/wording.ts';
import type { Db } from '../db/db.ts';
import { getMemory } from '../memory/read.ts';
import { line, lines } from './escape.ts';
import type { Scope } from './jsonl.ts';

/** The current memories of each project, latest first. */
export function* markdown(db: Db, scope: Scope): Generator<string> {
  yield `# Memories\n\nExported from Cairn on ${dayOf(scope.now)}.`;
  const projects = db
    .sql<{ id: number; name: string; path: string | null }>(
      'SELECT id, name, path FROM projects WHERE memories > 0 AND id = coalesce(@project, id) ORDER BY name COLLATE NOCASE, id',
    )
    .all(scope);
  const ids = db.sql<number>('SELECT id FROM memories WHERE project_id = ? AND current ORDER BY at DESC').pluck();
  for (const project of projects) {
    yield `\n## ${line(project.name)}${project.path ? `\n\n${line(project.path)}` : ''}`;
    for (const id of ids.iterate(project.id)) {
      const memory = getMemory(db, id);
      if (memory) yield `\n${blocksOf(memory).filter(Boolean).join('\n\n')}`;
    }
  }
}

function blocksOf(memory: Memory): string[] {
  const { id, kind, type, at, branch, pinned, edited, sections } = memory;
  const about = [type ?? kind, dayOf(at), branch && `on ${branch}`, pinned && 'pinned', edited && 'edited'];
  const labelled = (label: string, text = ''): string => text.trim() && `**${label}:** ${lines(text)}`;
  return [
    `### ${line(memory.title)}`,
    `Memory ${id} · ${line(about.filter(Boolean).join(' · '))}`,
    lines(memory.narrative),
    memory.facts.map((fact) => `- ${line(fact)}`).join('\n'),
    labelled('Investigated', sections?.investigated),
    labelled('Learned', sections?.learned),
    labelled('Next steps', sections?.nextSteps),
    labelled('Notes', sections?.notes),
    labelled('Files', memory.files.join(', ')),
    labelled('Concepts', memory.concepts.join(', ')),
  ];
}
