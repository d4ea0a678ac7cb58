import { win32 } from 'node:path';
import { actionOf, field, filesOf, type ToolCall } from '../../calls/call.ts';
import { diffOf } from '../../calls/diff.ts';
import { head } from '../../core/text.ts';
import { projectPath } from '../../projects/projects.ts';
import { listOf } from './prose.ts';

/** The edits that a file kept. */
export interface Change {
  path: string;
  /** It was written whole in this turn. */
  written: boolean;
  diffs: string[];
}

const SCRATCH_FILE = /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/AppData\/Local\/Temp\/|\/\.claude\/plans\//;
const AGENT_WORKTREE = /^\.claude\/worktrees\/[^/]+\//;
const EDITS_BY_SHELL =
  /\bcat (?:<< ?\S+ )?> ?["']?([\w./-]+\.\w+)|\bsed -i[^\n]*? ["']?([\w./-]+\.\w+)["']?(?: &&|;|\n|$)/;
const DISCARDED = /(?:^|&& |; )(?:rm|git (?:restore|checkout(?: HEAD)? --)) (?!--staged)[^;&|\n]+/g;
/** A file that was written whole is described by its start. */
const WRITTEN_START = 2000;

/** By file, in the order of the first edit. Failed edits, scratch files and what was thrown away again are left out. */
export function changesOf(calls: ToolCall[], root: string): Change[] {
  const changes = new Map<string, Change>();
  for (const call of calls) {
    if (call.isError) continue;
    for (const { file, written, diff } of editsOf(call)) {
      const path = projectPath(root, head(file, 400)).replace(AGENT_WORKTREE, '');
      if (SCRATCH_FILE.test(path) && !SCRATCH_FILE.test(`${root}/`)) continue;
      const earlier = changes.get(path);
      if (earlier && !written) earlier.diffs.push(diff);
      else changes.set(path, { path, written, diffs: [diff] });
    }
    if (changes.size > 0) for (const path of discardedBy(call, root)) changes.delete(path);
  }
  return [...changes.values()].filter((change) => !wasUndone(change));
}

function editsOf(call: ToolCall): { file: string; written: boolean; diff: string }[] {
  const { tool, input } = call;
  if (actionOf(tool) === 'command') {
    const [, written, edited] = EDITS_BY_SHELL.exec(head(field(input, 'command'), 600)) ?? [];
    const file = written ?? edited;
    return file ? [{ file, written: Boolean(written), diff: '' }] : [];
  }
  if (actionOf(tool) !== 'edit') return [];
  const files = filesOf(call);
  if (tool === 'Write') {
    const diff = diffOf({ tool, input: { content: head(field(input, 'content'), WRITTEN_START) } });
    return files.map((file) => ({ file, written: true, diff }));
  }
  if (tool !== 'apply_patch') return files.map((file) => ({ file, written: false, diff: diffOf(call) }));
  const diffs = diffOf(call)
    .split(/^(?=\*\*\* (?:Add|Update|Delete) File: .)/m)
    .slice(-files.length);
  return files.map((file, index) => ({
    file,
    written: Boolean(diffs[index]?.startsWith('*** Add')),
    diff: diffs[index] ?? '',
  }));
}

function discardedBy({ input }: ToolCall, root: string): string[] {
  const targets = head(field(input, 'command'), 600).match(DISCARDED) ?? [];
  return targets.flatMap((list) => list.split(' ')).map((target) => projectPath(root, target.replace(/["']/g, '')));
}

function wasUndone(change: Change): boolean {
  if (change.diffs.length < 2 || change.diffs.includes('')) return false;
  const { added, removed } = netLines(change);
  return added.length + removed.length === 0;
}

/** A line that one edit adds and another removes was an attempt, and is no part of the change. */
export function netLines({ diffs }: Change): { added: string[]; removed: string[] } {
  const counts = new Map<string, number>();
  for (const diff of diffs) {
    for (const line of diff.split('\n')) {
      const step = line[0] === '+' ? 1 : line[0] === '-' ? -1 : 0;
      const text = step === 0 ? '' : head(line, 200).slice(1).trim();
      if (text) counts.set(text, (counts.get(text) ?? 0) + step);
    }
  }
  const net = { added: [] as string[], removed: [] as string[] };
  for (const [text, count] of counts) if (count !== 0) (count > 0 ? net.added : net.removed).push(text);
  return net;
}

export function fileNames(changes: Change[], shown: number): string {
  return listOf([...new Set(changes.map(({ path }) => win32.basename(path)))], shown);
}
