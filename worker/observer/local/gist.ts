import { netLines, type Change } from './changes.ts';
import { listOf, quoted } from './prose.ts';

const DEFINITION =
  /^(?:export |default |pub |async |public |private |static )*(?:(?:function\*?|def|class|interface|struct|enum|trait|fn|func(?: \([^)]*\))?) ([\w$]+)|(?:const|type) ([\w$]+)(?= = (?:async )?\(| = \{))/;
const SAYS_LITTLE = /^(?:import |from \S+ import |"""|```|.{0,7}$)/;
const COMMENT = /^(?:\/[/*]|# |\* )/;
/** How many lines of each side are tried as a pair. */
const COMPARED = 6;
const MAX_NAMES = 20;

/** One line on a change, which starts with its path, and the names that it defines or takes away. */
export function gistOf(change: Change): { text: string; names: string[] } {
  const { path, written } = change;
  const { added, removed } = netLines(change);
  const [after, before] = [namesIn(added), written ? [] : namesIn(removed)];
  const names = [...new Set([...after, ...before])];
  if (written) return { text: `${path}: written${names.length > 0 ? `, defines ${listOf(names, 4)}` : ''}`, names };
  if (added.length <= 1 && removed.length <= 1) return { text: `${path}: ${linesOf(added, removed)}`, names };

  const named = Object.entries({
    adds: after.filter((name) => !before.includes(name)),
    changes: after.filter((name) => before.includes(name)),
    removes: before.filter((name) => !after.includes(name)),
  }).flatMap(([verb, some]) => (some.length > 0 ? [`${verb} ${listOf(some, 3)}`] : []));
  const gist = named.join('; ') || linesOf(telling(added), telling(removed));
  return { text: `${path}: ${gist} (+${added.length} −${removed.length} lines)`, names };
}

function telling(lines: string[]): string[] {
  const some = lines.slice(0, COMPARED * 2).filter((line) => !SAYS_LITTLE.test(line));
  return (some.length > 0 ? some : lines).slice(0, COMPARED);
}

/** A line that was reworked says most. Failing that, the first new one does. */
function linesOf(added: string[], removed: string[]): string {
  let best = { shared: added.length === 1 && removed.length === 1 ? -1 : 0.4, from: '', to: '' };
  for (const from of removed) {
    for (const to of added) {
      const shared = sharedEnds(from, to) / Math.min(from.length, to.length) / (COMMENT.test(to) ? 2 : 1);
      if (shared > best.shared) best = { shared, from, to };
    }
  }
  if (best.to) return `${quoted(best.from)} → ${quoted(best.to)}`;
  if (added[0]) return `adds ${quoted(added[0])}`;
  return removed[0] ? `removes ${quoted(removed[0])}` : 'edited';
}

function sharedEnds(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < shorter && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return start + end;
}

function namesIn(lines: string[]): string[] {
  const names = new Set<string>();
  for (const line of lines) {
    const match = DEFINITION.exec(line);
    if (match && names.add(match[1] ?? match[2] ?? '').size === MAX_NAMES) break;
  }
  return [...names];
}
