import { expect, test } from 'vitest';
import type { Graph, GraphNode } from '../../worker/contract/memory.ts';
import { place, settle } from './layout.ts';

const node = (id: string): GraphNode => ({ id, kind: 'memory', key: id, projectId: 1, label: id, type: null });

/** Memories around one file, each with two of 23 concepts. */
function graphOf(memories: number): Graph {
  const links = Array.from({ length: memories }, (_, n) =>
    ['file', `concept ${n % 23}`, `concept ${(n * 5 + 18) % 23}`].map((target) => ({ source: `memory ${n}`, target })),
  ).flat();
  const ids = new Set(['file', ...links.flatMap(({ source, target }) => [source, target])]);
  return { focus: 'file', nodes: [...ids].map(node), links, omitted: 0 };
}

test.each([0, 1, 18])('%i memories fit the smallest stage, with no node on another', (memories) => {
  const graph = graphOf(memories);
  const stage = { x: 490, y: 540 };
  const placed = place(graph, settle(graph, new Map()), stage, () => 100);
  for (const one of placed) {
    expect(one.x > 0 && one.x < stage.x && one.y > 0 && one.y < stage.y).toBe(true);
    const distances = placed.filter((other) => other !== one).map(({ x, y }) => Math.hypot(x - one.x, y - one.y));
    expect(Math.min(...distances)).toBeGreaterThan(26);
  }
});

test('a new memory leaves the others near where they were', () => {
  const before = settle(graphOf(10), new Map());
  const after = settle(graphOf(11), before);
  const moves = [...before].map(([id, { x, y }]) => Math.hypot(after.get(id)!.x - x, after.get(id)!.y - y));
  expect(moves.reduce((sum, move) => sum + move) / moves.length).toBeLessThan(50);
});
