import { File, MessagesSquare, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GraphNode } from '../../worker/contract/memory.ts';
import { KindIcon } from '../memory-links/kinds.tsx';

const ICONS = { file: File, concept: Tag, source: MessagesSquare };

export function NodeIcon({ node: { kind, type } }: { node: GraphNode }): ReactNode {
  if (kind === 'memory') return <KindIcon of={{ kind: 'summary', type }} />;
  const Icon = ICONS[kind];
  return <Icon className="muted" />;
}

/** A file goes by its name alone, or with its folder if one of the others has that name too. */
export function shortLabel({ id, kind, label }: GraphNode, others: GraphNode[] = []): string {
  if (kind !== 'file') return label;
  const parts = label.split(/[\\/](?=.)/);
  const isTaken = others.some((other) => other.id !== id && other.kind === kind && shortLabel(other) === parts.at(-1));
  return parts.slice(isTaken ? -2 : -1).join('/');
}
