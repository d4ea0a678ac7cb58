import './kinds.css';
import {
  Bug,
  FileText,
  Heart,
  Lightbulb,
  MessageSquare,
  MessageSquareReply,
  PencilLine,
  ScrollText,
  Shuffle,
  Signpost,
  Sparkles,
  Terminal,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { MemoryKind, MemoryType } from '../../worker/contract/memory.ts';
import type { ResultKind } from '../../worker/contract/search.ts';

export const MEMORY_ONLY: MemoryKind[] = ['observation', 'summary', 'note'];

export const TYPE_NAMES: Record<MemoryType, string> = {
  decision: 'Decision',
  gotcha: 'Gotcha',
  preference: 'Preference',
  bugfix: 'Bug fix',
  feature: 'Feature',
  refactor: 'Refactor',
  change: 'Change',
  discovery: 'Discovery',
};

const NAMES: Record<MemoryType | ResultKind, string> = {
  ...TYPE_NAMES,
  observation: 'Observation',
  summary: 'Summary',
  note: 'Note',
  prompt: 'Prompt',
  reply: 'Reply',
  call: 'Tool call',
};

const ICONS: Record<MemoryType | ResultKind, LucideIcon> = {
  decision: Signpost,
  gotcha: TriangleAlert,
  preference: Heart,
  bugfix: Bug,
  feature: Sparkles,
  refactor: Shuffle,
  change: PencilLine,
  discovery: Lightbulb,
  observation: Lightbulb,
  summary: ScrollText,
  note: FileText,
  prompt: MessageSquare,
  reply: MessageSquareReply,
  call: Terminal,
};

interface Kinded {
  kind: ResultKind;
  type: MemoryType | null;
}

export function kindName({ kind, type }: Kinded): string {
  return NAMES[type ?? kind];
}

export function KindIcon({ of }: { of: Kinded }): ReactNode {
  const Icon = ICONS[of.type ?? of.kind];
  return <Icon className="tinted" data-type={of.type} aria-label={kindName(of)} />;
}
