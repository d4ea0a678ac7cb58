import type { MemoryDetail } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Link } from './link.ts';
import { Misuse } from './terminal.ts';

/** Memories and messages are numbered apart: `12` or `#12` is a memory, and `e12` a prompt, reply or call. */
export type Ref = { kind: 'memory' | 'message'; id: number } | { kind: 'conversation'; id: string };

export function refOf(text: string): Ref {
  const [, letter, digits] = /^#?(e?)(\d{1,15})$/i.exec(text.trim()) ?? [];
  return digits ? { kind: letter ? 'message' : 'memory', id: Number(digits) } : { kind: 'conversation', id: text };
}

export function memoryIdOf(text: string): number {
  const ref = refOf(text);
  if (ref.kind === 'memory') return ref.id;
  const fix = ref.kind === 'message' ? `\`cairn show ${text}\` names its memories` : '`cairn list` shows their ids';
  throw new Misuse(`${text} is not a memory's id, such as 12. ${fix}.`);
}

export async function requireMemory({ ask }: Link, id: number): Promise<MemoryDetail> {
  const memory = await ask('memories.get', { id });
  if (memory) return memory;
  throw new Refusal(
    `There is no memory ${id}. \`cairn list\` shows the ids, and \`cairn restore ${id}\` undoes a delete.`,
  );
}
