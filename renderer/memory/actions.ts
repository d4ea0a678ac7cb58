import { act } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { openMemory, useMemory, type Selection } from '../state/memory.ts';

/** `next` takes the selection over. */
export function deleteMemory(id: number, next: Selection | null): Promise<void> {
  const undo = (): Promise<void> => act('memories.delete', { id, deleted: false }, () => openMemory(id));
  return act('memories.delete', { id, deleted: true }, () => {
    useMemory.setState({ selected: next });
    toast({ text: 'Memory deleted', action: { label: 'Undo', run: undo } });
  });
}
