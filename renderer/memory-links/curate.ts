import { plural } from '../../worker/contract/wording.ts';
import { ask } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import type { Reply } from '../../worker/contract/rpc.ts';

interface Curated {
  id: number;
  pinned?: boolean;
}

type Change = (memory: Curated) => Promise<Reply<void>>;

const pin: Change = ({ id }) => ask('memories.pin', { id, pinned: true });
const unretire: Change = ({ id }) => ask('memories.retire', { id, retired: false });
const undelete: Change = ({ id }) => ask('memories.delete', { id, deleted: false });

const CHANGES = {
  pin: { done: 'pinned', run: pin },
  unpin: { done: 'unpinned', run: ({ id }) => ask('memories.pin', { id, pinned: false }) },
  retire: {
    done: 'retired',
    run: ({ id }) => ask('memories.retire', { id, retired: true }),
    // Retiring unpins a memory, and pinning brings it back.
    undo: (memory) => (memory.pinned ? pin(memory) : unretire(memory)),
  },
  delete: { done: 'deleted', run: ({ id }) => ask('memories.delete', { id, deleted: true }), undo: undelete },
  unretire: { done: 'restored', run: unretire },
  undelete: { done: 'restored', run: undelete },
} satisfies Record<string, { done: string; run: Change; undo?: Change }>;

export type Curation = keyof typeof CHANGES;

/** Changes each memory and says so, with one Undo for all. A refusal stops it, and is shown. */
export async function curate(curation: Curation, memories: Curated[], onUndone?: () => void): Promise<void> {
  const { done, run, undo }: { done: string; run: Change; undo?: Change } = CHANGES[curation];
  const changed = await changeEach(memories, run);
  if (changed.length === 0) return;
  toast({
    text: `${changed.length === 1 ? 'Memory' : plural(changed.length, 'memory', 'memories')} ${done}`,
    action: undo && { label: 'Undo', run: () => changeEach(changed, undo).then(onUndone) },
  });
}

async function changeEach(memories: Curated[], change: Change): Promise<Curated[]> {
  for (const [index, memory] of memories.entries()) {
    const reply = await change(memory);
    if (reply.ok) continue;
    toast({ text: reply.reason, failed: true });
    return memories.slice(0, index);
  }
  return memories;
}
