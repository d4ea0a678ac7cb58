import clsx from 'clsx';
import { useMemo, useState, type ReactNode } from 'react';
import type { Graph, GraphNode } from '../../worker/contract/memory.ts';
import { place, settle, type Point } from './layout.ts';
import { NodeIcon, shortLabel } from './node.tsx';
import { openGraph } from '../state/graph.ts';

/** These two match `.node-label` in graph.css. */
const LABEL_FONT = '500 11px "Inter Variable"';
const WIDEST_LABEL = 150;

function labelRuler({ nodes }: Graph): (node: GraphNode) => number {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  if (context) context.font = LABEL_FONT;
  return (node) => Math.min(WIDEST_LABEL, (context?.measureText(shortLabel(node, nodes)).width ?? WIDEST_LABEL) + 10);
}

/** The nodes move only when the graph's shape has changed. */
function usePoints(graph: Graph): Map<string, Point> {
  const { focus, nodes, links } = graph;
  const shape = JSON.stringify([focus, nodes.map(({ id }) => id), links]);
  const [settled, setSettled] = useState(() => ({ shape, focus, points: settle(graph, new Map()) }));
  if (settled.shape === shape) return settled.points;
  const points = settle(graph, settled.focus === focus ? settled.points : new Map());
  setSettled({ shape, focus, points });
  return points;
}

export function Stage({ graph }: { graph: Graph }): ReactNode {
  const [size, setSize] = useState<Point>();
  const [pointed, setPointed] = useState<string>();
  const [measure] = useState(() => (element: HTMLElement) => {
    const observer = new ResizeObserver(() => setSize({ x: element.clientWidth, y: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  });
  const points = usePoints(graph);
  const placed = useMemo(() => (size ? place(graph, points, size, labelRuler(graph)) : []), [graph, points, size]);
  const byId = new Map(placed.map((item) => [item.node.id, item]));
  const lit = graph.links.filter(({ source, target }) => source === pointed || target === pointed);
  const near = new Set(lit.flatMap(({ source, target }) => [source, target]));

  return (
    <section ref={measure} className="stage" aria-label="Nodes">
      <svg aria-hidden>
        {graph.links.map((link) => {
          const [from, to] = [byId.get(link.source), byId.get(link.target)];
          return (
            from &&
            to && (
              <path
                key={`${link.source} ${link.target}`}
                className={clsx(lit.includes(link) && 'lit')}
                d={`M${from.x} ${from.y}L${to.x} ${to.y}`}
              />
            )
          );
        })}
      </svg>
      {placed.map(({ node, x, y, side }) => (
        <button
          key={node.id}
          type="button"
          className={clsx('node', `node-${node.kind}`, near.size > 0 && !near.has(node.id) && 'far')}
          style={{ translate: `${x}px ${y}px` }}
          title={node.label}
          aria-label={`${node.kind}: ${node.label}`}
          aria-current={node.id === graph.focus}
          onClick={() => node.id !== graph.focus && openGraph(node)}
          onPointerEnter={() => setPointed(node.id)}
          onPointerLeave={() => setPointed(undefined)}
        >
          <NodeIcon node={node} />
          <span className="node-label line" dir="auto" data-side={side ?? 'none'}>
            {shortLabel(node, graph.nodes)}
          </span>
        </button>
      ))}
    </section>
  );
}
