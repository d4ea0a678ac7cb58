import { projectPath } from '../../projects/projects.ts';
import { field } from '../../text/json.ts';
import { head } from '../../text/text.ts';
import { filesOf, type ToolCall } from '../../tool-calls/call.ts';
import { diffOf } from '../../tool-calls/diff.ts';

/** The edits that a file kept. */
export interface Change {
  path: string;
  /** It was written whole in this turn. */
  written: boolean;
  edits: Edit[];
}

/** Most changes are only ever named, so a diff is made when it is asked for. The shell gives none. */
interface Edit {
  file: string;
  written: boolean;
  /** By how many characters it lengthened the file, where that is known without the diff. */
  growth: number;
  diff?: () => string;
}

const SCRATCH_FILE = /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/AppData\/Local\/Temp\/|\/\.claude\/plans\//;
const AGENT_WORKTREE = /^\.claude\/worktrees\/[^/]+\//;
const EDITS_BY_SHELL =
  /\bcat (?:<< ?\S+ )?> ?["']?([\w./-]+\.\w+)|\bsed -i[^\n]*? ["']?([\w./-]+\.\w+)["']?(?: &&|;|\n|$)/;
const PATCHED_FILE = /^(?=\*\*\* (?:Add|Update|Delete) File: .)/m;
const DISCARDED = /(?:^|&& |; )(?:rm|git (?:restore|checkout(?: HEAD)? --)) (?!--staged)[^;&|\n]+/g;

/** By file, in the order of the first edit. Failed edits, scratch files and what was thrown away again are left out. */
export function changesOf(calls: ToolCall[], root: string): Change[] {
  const changes = new Map<string, Change>();
  for (const call of calls) {
    if (call.isError) continue;
    for (const edit of editsOf(call)) {
      const { file, written } = edit;
      const path = projectPath(root, head(file, 400)).replace(AGENT_WORKTREE, '');
      if (SCRATCH_FILE.test(path) && !SCRATCH_FILE.test(`${root}/`)) continue;
      const earlier = changes.get(path);
      if (earlier && !written) earlier.edits.push(edit);
      else changes.set(path, { path, written, edits: [edit] });
    }
    if (changes.size > 0 && call.input.command) for (const path of discardedBy(call, root)) changes.delete(path);
  }
  return [...changes.values()].filter((change) => !wasUndone(change));
}

function editsOf(call: ToolCall): Edit[] {
  const { action, input } = call;
  if (action === 'command') {
    const [, written, edited] = EDITS_BY_SHELL.exec(head(field(input, 'command'), 600)) ?? [];
    const file = written ?? edited;
    return file ? [{ file, written: Boolean(written), growth: 0 }] : [];
  }
  if (action !== 'edit') return [];
  const files = filesOf(call);
  if (input.patch) {
    const parts = diffOf(call).split(PATCHED_FILE).slice(-files.length);
    return files.map((file, index) => {
      const part = parts[index] ?? '';
      return { file, written: part.startsWith('*** Add'), growth: 0, diff: () => part };
    });
  }
  const written = 'content' in input;
  const growth = field(input, 'new_string', 'content').length - field(input, 'old_string').length;
  return files.map((file) => ({ file, written, growth, diff: () => diffOf(call) }));
}

function discardedBy({ input }: ToolCall, root: string): string[] {
  const targets = head(field(input, 'command'), 600).match(DISCARDED) ?? [];
  return targets.flatMap((list) => list.split(' ')).map((target) => projectPath(root, target.replace(/["']/g, '')));
}

function wasUndone(change: Change): boolean {
  const { edits } = change;
  if (edits.length < 2 || edits.some(({ diff }) => !diff) || edits.reduce((sum, { growth }) => sum + growth, 0) !== 0)
    return false;
  const { added, removed } = netLines(change);
  return added.length + removed.length === 0;
}

/** A line that one edit adds and another removes was an attempt, and is no part of the change. */
export function netLines({ edits }: Change): { added: string[]; removed: string[] } {
  const counts = new Map<string, number>();
  for (const { diff } of edits) {
    for (const line of diff?.().split('\n') ?? []) {
      const step = line[0] === '+' ? 1 : line[0] === '-' ? -1 : 0;
      const text = step === 0 ? '' : line.slice(1).trim();
      if (text) counts.set(text, (counts.get(text) ?? 0) + step);
    }
  }
  const net = { added: [] as string[], removed: [] as string[] };
  for (const [text, count] of counts) if (count !== 0) (count > 0 ? net.added : net.removed).push(head(text, 200));
  return net;
}
