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

/** A file goes by its name alone. */
export function shortLabel({ kind, label }: GraphNode): string {
  return kind === 'file' ? label.replace(/^.*[\\/](?=.)/, '') : label;
}
