import { win32 } from 'node:path';
import { actionOf, field, filesOf, type ToolCall } from '../../calls/call.ts';
import { diffOf } from '../../calls/diff.ts';
import { head } from '../../core/text.ts';
import { projectPath } from '../../projects/projects.ts';
import { listOf, quoted } from './prose.ts';

/** The edits that a file kept. */
export interface Change {
  path: string;
  /** It was written whole before any other edit. */
  written: boolean;
  diffs: string[];
}

const SCRATCH_FILE = /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/AppData\/Local\/Temp\/|\/\.claude\/plans\//;
const DISCARDS = /(?:^|&& |; )(?:rm|git (?:restore|checkout(?: HEAD)? --)) (?!--staged)([^;&|\n]+)/g;
const DEFINITION =
  /^(?:export |default |pub |async |public |private |static )*(?:(?:function\*?|def|class|interface|struct|enum|trait|fn|func(?: \([^)]*\))?) ([\w$]+)|(?:const|type) ([\w$]+)(?= = (?:async )?\(| = \{))/;
const SAYS_LITTLE = /^(?:import |from \S+ import |\W*$|""")/;
const MAX_DIFF = 3000;

/** By file, in the order of the first edit. Failed edits, scratch files and what was thrown away again are left out. */
export function changesOf(calls: ToolCall[], root: string): Change[] {
  const changes = new Map<string, Change>();
  for (const call of calls) {
    if (call.isError) continue;
    const action = actionOf(call.tool);
    if (action === 'command' && changes.size > 0) {
      for (const [, targets = ''] of head(field(call.input, 'command'), 600).matchAll(DISCARDS))
        for (const target of targets.split(' ')) {
          const path = projectPath(root, target.replace(/["']/g, ''));
          changes.delete(path);
        }
    }
    if (action !== 'edit') continue;
    const diff = call.tool === 'Write' ? diffOf(startOf(call)) : diffOf(call);
    const diffs = call.tool === 'apply_patch' ? diff.split(/^\*\*\* (?:Add|Update|Delete) File: .+/m).slice(1) : [diff];
    for (const [index, file] of filesOf(call).entries()) {
      const path = projectPath(root, head(file, 1000));
      if (SCRATCH_FILE.test(path) && !SCRATCH_FILE.test(`${root}/`)) continue;
      const change = changes.get(path) ?? { path, written: call.tool === 'Write', diffs: [] };
      if (call.tool === 'Write') change.diffs = [];
      change.diffs.push(head(diffs[index] ?? '', MAX_DIFF));
      changes.set(path, change);
    }
  }
  return [...changes.values()].filter((change) => !wasUndone(change));
}

function startOf(write: ToolCall): ToolCall {
  return { ...write, input: { content: head(field(write.input, 'content'), MAX_DIFF) } };
}

function wasUndone(change: Change): boolean {
  if (change.diffs.length < 2) return false;
  const { added, removed } = netLines(change);
  return added.length + removed.length === 0;
}

/** A line that one edit adds and another removes was an attempt, and is no part of the change. */
function netLines({ diffs }: Change): { added: string[]; removed: string[] } {
  const counts = new Map<string, number>();
  for (const diff of diffs) {
    for (const line of diff.split('\n')) {
      const step = line[0] === '+' ? 1 : line[0] === '-' ? -1 : 0;
      const text = step === 0 ? '' : line.slice(1, 200).trim();
      if (text) counts.set(text, (counts.get(text) ?? 0) + step);
    }
  }
  const net = { added: [] as string[], removed: [] as string[] };
  for (const [text, count] of counts) if (count !== 0) (count > 0 ? net.added : net.removed).push(text);
  return net;
}

/** One line on a change, which starts with its path, and the names that it defines or takes away. */
export function gistOf(change: Change): { text: string; names: string[] } {
  const { added, removed } = netLines(change);
  const [after, before] = [namesIn(added), namesIn(removed)];
  const [plus, minus] = [added, removed].map((lines) => lines.find((line) => !SAYS_LITTLE.test(line)) ?? lines[0]);
  const named = Object.entries({
    [change.written ? 'defines' : 'adds']: after.filter((name) => !before.includes(name)),
    changes: after.filter((name) => before.includes(name)),
    removes: before.filter((name) => !after.includes(name)),
  }).flatMap(([verb, names]) => (names.length > 0 ? [`${verb} ${listOf(names, 4)}`] : []));
  const others = Math.max(added.length, removed.length) - 1;
  const lines =
    plus && minus
      ? `${quoted(minus)} → ${quoted(plus)}`
      : plus
        ? `${change.written ? 'written, starting' : 'adds'} ${quoted(plus)}`
        : minus
          ? `removes ${quoted(minus)}`
          : 'edited';
  const more = others > 0 && !change.written ? ` (+${added.length} −${removed.length} lines)` : '';
  const gist = named.length > 0 && (others > 0 || change.written) ? named.join('; ') : lines;
  return { text: `${change.path}: ${gist}${more}`, names: [...new Set([...after, ...before])] };
}

export function fileNames(changes: Change[], shown: number): string {
  return listOf([...new Set(changes.map(({ path }) => win32.basename(path)))], shown);
}

function namesIn(lines: string[]): string[] {
  const names = new Set<string>();
  for (const line of lines) {
    const match = DEFINITION.exec(line);
    if (match && names.size < 20) names.add(match[1] ?? match[2] ?? '');
  }
  return [...names];
}
