// Edits a JSON file that the user owns as text, so that taking Cairn's entries out again gives back the same bytes.
import { evaluate, parse, type ArrayNode, type ObjectNode, type ValueNode } from '@humanwhocodes/momoa';
import { isDeepStrictEqual } from 'node:util';
import { newlineOf, type Made, type Part } from './parts.ts';
import { OWN_SCRIPT } from './scripts.ts';

interface Entry {
  /** The keys that lead to the object or list that holds it. */
  within: string[];
  /** Without one, it goes at the end of a list. */
  key?: string;
  value: object;
}

type Container = ObjectNode | ArrayNode;

interface Child {
  key?: string;
  value: ValueNode;
  start: number;
  end: number;
}

/** `seed` is what a new file holds besides the entries. */
export function sharedJson(path: string, entries: Entry[], seed: object = {}): Part {
  const seedText = `${JSON.stringify(seed, null, 2).replace('{}', '{\n}')}\n`;
  return {
    path,
    add(text, made) {
      if (!text.trim()) made.add('/');
      return entries.reduce((sum, entry) => withEntry(sum, entry, made), text.trim() ? text : text + seedText);
    },
    remove(text, made) {
      if (!text.trim()) return text;
      const rest = entries.reduceRight((sum, entry) => withoutEntry(sum, entry, made), text);
      if (!made.has('/') || !isDeepStrictEqual(evaluate(rootOf(rest)), seed)) return rest;
      return rest.slice(0, rootOf(rest).loc.start.offset);
    },
  };
}

/** The index of Cairn's entry in a list, or -1. */
export function positionOfOwn(text: string, within: string[]): number {
  return childrenAt(text, within).findLastIndex((child) => isOwn(text, child));
}

function withEntry(text: string, { within, key, value }: Entry, made: Made): string {
  let [container, depth] = [containerOf(rootOf(text), 'Object', 'the file'), 0];
  for (const name of within) {
    const child = childrenOf(container).findLast((one) => one.key === name);
    if (!child) {
      const deeper = within.slice(depth + 1);
      for (let end = depth + 1; end <= within.length; end++) made.add(within.slice(0, end).join('/'));
      const inner: object = key ? { [key]: value } : [value];
      return appended(
        text,
        container,
        depth,
        name,
        deeper.reduceRight((sum, outer) => ({ [outer]: sum }), inner),
      );
    }
    container = containerOf(child.value, ++depth === within.length && !key ? 'Array' : 'Object', `"${name}"`);
  }
  const present = childrenOf(container).findLast((child) => (key ? child.key === key : isOwn(text, child)));
  if (!present) return appended(text, container, depth, key, value);
  // An entry of that name which the user wrote stays. Cairn's own keeps its place, since Codex approves hooks by position.
  if (!isOwn(text, present) || isDeepStrictEqual(evaluate(present.value), value)) return text;
  const { start, end } = present.value.loc;
  return text.slice(0, start.offset) + JSON.stringify(value) + text.slice(end.offset);
}

function withoutEntry(text: string, { within, key }: Entry, made: Made): string {
  let rest = without(text, within, (child) => child.key === key && isOwn(text, child));
  for (let depth = within.length; depth > 0 && made.has(within.slice(0, depth).join('/')); depth--) {
    const name = within[depth - 1];
    rest = without(rest, within.slice(0, depth - 1), (child) => child.key === name && isEmpty(child.value));
  }
  return rest;
}

function appended(text: string, container: Container, depth: number, key: string | undefined, value: object): string {
  const last = childrenOf(container).at(-1);
  const { start, end } = container.loc;
  const step = start.line === end.line ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
  const lineStart = step && newlineOf(text) + step.repeat(depth + 1);
  const json = JSON.stringify(value, null, step).replaceAll('\n', lineStart);
  const at = last?.end ?? start.offset + 1;
  return `${text.slice(0, at)}${last ? ',' : ''}${lineStart}${key ? `${JSON.stringify(key)}: ` : ''}${json}${text.slice(at)}`;
}

/** The reverse of `appended`: the child goes with the white space before it, and with one comma. */
function without(text: string, within: string[], matches: (child: Child) => boolean): string {
  const children = childrenAt(text, within);
  const child = children.findLast(matches);
  if (!child) return text;
  const [before, after] = [text.slice(0, child.start).trimEnd(), text.slice(child.end)];
  const previous = children[children.indexOf(child) - 1];
  if (!previous) return before + after.replace(/^\s*,/, '');
  return before.slice(0, previous.end) + before.slice(previous.end).replace(',', '') + after;
}

function rootOf(text: string): ValueNode {
  try {
    return parse(text.replace(/^\ufeff/, ' '), { mode: 'jsonc', allowTrailingCommas: true }).body;
  } catch (error) {
    if (!(error instanceof Error && 'line' in error)) throw error;
    throw new Error(`line ${String(error.line)} is not valid JSON.`, { cause: error });
  }
}

function containerOf(node: ValueNode, type: Container['type'], name: string): Container {
  if (node.type !== type) throw new Error(`${name} must be ${type === 'Array' ? 'a list' : 'an object'}.`);
  return node;
}

function childrenOf(node: ValueNode | undefined): Child[] {
  const items = node?.type === 'Object' ? node.members : node?.type === 'Array' ? node.elements : [];
  return items.map((item) => ({
    key: item.type === 'Member' && item.name.type === 'String' ? item.name.value : undefined,
    value: item.value,
    start: item.loc.start.offset,
    end: item.loc.end.offset,
  }));
}

function childrenAt(text: string, within: string[]): Child[] {
  return within.reduce(
    (children, name) => childrenOf(children.findLast(({ key }) => key === name)?.value),
    childrenOf(rootOf(text)),
  );
}

function isEmpty(node: ValueNode): boolean {
  return (node.type === 'Object' || node.type === 'Array') && childrenOf(node).length === 0;
}

function isOwn(text: string, { start, end }: Child): boolean {
  return OWN_SCRIPT.test(text.slice(start, end));
}
