import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph, GraphNode } from '../../worker/contract/memory.ts';

export interface Point {
  x: number;
  y: number;
}

interface Placed extends Point {
  node: GraphNode;
  /** Where the label goes. Null if it would cover something on every side. */
  side: Side | null;
}

type Side = 'below' | 'above' | 'right' | 'left';
type Box = [left: number, top: number, right: number, bottom: number];

const TICKS = 120;
const RADIUS = 14;
const LABEL_HEIGHT = 17;
const MARGIN = { x: 56, y: 40 };

/** Settles the nodes around the focus. Those in `before` start where they were, so that a growing graph stays put. */
export function settle({ nodes, links, focus }: Graph, before: ReadonlyMap<string, Point>): Map<string, Point> {
  const bodies = nodes.map(({ id }) => ({
    id,
    x: NaN,
    y: NaN,
    ...before.get(id),
    ...(id === focus && { fx: 0, fy: 0 }),
  }));
  const springs = forceLink<(typeof bodies)[number], Graph['links'][number]>(links.map((link) => ({ ...link })));
  forceSimulation(bodies)
    .stop()
    .alpha(before.size > 0 ? 0.3 : 1)
    .alphaDecay(0.035)
    .force('links', springs.id(({ id }) => id).distance(90))
    .force('charge', forceManyBody().strength(-420))
    .force('collide', forceCollide(36))
    .force('x', forceX().strength(0.07))
    .force('y', forceY().strength(0.07))
    .tick(TICKS);
  return new Map(bodies.map(({ id, x, y }) => [id, { x, y }]));
}

/** Stretches the points over the stage and labels them where there is room: memories last, since they are listed too. */
export function place(
  { nodes, links, focus }: Graph,
  points: ReadonlyMap<string, Point>,
  stage: Point,
  labelWidth: (node: GraphNode) => number,
): Placed[] {
  const [scaleX, scaleY] = (['x', 'y'] as const).map((axis) => {
    const values = [...points.values()].map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const stretch = Math.min(2.2, (stage[axis] - 2 * MARGIN[axis]) / (most - least || 1));
    return (value = 0): number => stage[axis] / 2 + (value - (least + most) / 2) * stretch;
  });
  const placed = nodes.map((node): Placed => ({
    node,
    x: scaleX?.(points.get(node.id)?.x) ?? 0,
    y: scaleY?.(points.get(node.id)?.y) ?? 0,
    side: null,
  }));

  const ends = Map.groupBy(
    links.flatMap(({ source, target }) => [source, target]),
    (id) => id,
  );
  const rank = ({ node }: Placed): number =>
    node.id === focus ? Number.MAX_SAFE_INTEGER : node.kind === 'memory' ? 0 : (ends.get(node.id)?.length ?? 0);
  const taken = placed.map(({ x, y }): Box => [x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS]);
  for (const item of placed.toSorted((a, b) => rank(b) - rank(a))) {
    const free = labelBoxes(item, labelWidth(item.node)).find(
      ([, box]) => box[0] >= 0 && box[2] <= stage.x && !taken.some((other) => overlap(box, other)),
    );
    if (!free) continue;
    item.side = free[0];
    taken.push(free[1]);
  }
  return placed;
}

function labelBoxes({ x, y }: Point, width: number): [Side, Box][] {
  const [top, bottom] = [y - LABEL_HEIGHT / 2, y + LABEL_HEIGHT / 2];
  return [
    ['below', [x - width / 2, y + RADIUS, x + width / 2, y + RADIUS + LABEL_HEIGHT]],
    ['above', [x - width / 2, y - RADIUS - LABEL_HEIGHT, x + width / 2, y - RADIUS]],
    ['right', [x + RADIUS, top, x + RADIUS + width, bottom]],
    ['left', [x - RADIUS - width, top, x - RADIUS, bottom]],
  ];
}

function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}
