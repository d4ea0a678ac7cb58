// `cairn pin`, `unpin`, `retire`, `delete` and `restore`.
import type { Memory } from '../contract/memory.ts';
import { flat } from '../contract/text-lines.ts';
import { memoryIdOf, requireMemory } from './ids.ts';
import { withLink, type Context, type Link } from './link.ts';
import { eachOf, print, printJson, say } from './terminal.ts';

export type Verb = keyof typeof DONE;

const DONE = { pin: 'Pinned', unpin: 'Unpinned', retire: 'Retired', delete: 'Deleted', restore: 'Restored' };

export async function changeStanding(context: Context, verb: Verb, given: string[]): Promise<void> {
  const ids = [...new Set(given.map(memoryIdOf))];
  const memories = await withLink(context, 'read', (link) => eachOf(ids, (id) => change(link, verb, id)));
  if (context.json) return printJson({ memories });
  for (const { id, title, current } of memories) {
    print(flat(`${DONE[verb]} #${id}: ${title}`));
    if (verb === 'restore' && !current)
      say(`It was retired before it was deleted. \`cairn restore ${id}\` once more undoes that.`);
  }
  if (verb === 'delete' && memories.length > 0)
    say(`For a day, \`cairn restore ${memories.map(({ id }) => id).join(' ')}\` undoes it.`);
}

async function change(
  link: Link,
  verb: Verb,
  id: number,
): Promise<Pick<Memory, 'id' | 'title' | 'pinned' | 'current'>> {
  const { ask } = link;
  if (verb === 'restore') {
    if (await ask('memories.get', { id })) await ask('memories.retire', { id, retired: false });
    else await ask('memories.delete', { id, deleted: false });
  }
  const { title, pinned: wasPinned } = await requireMemory(link, id);
  if (verb === 'delete') await ask('memories.delete', { id, deleted: true });
  if (verb === 'retire') await ask('memories.retire', { id, retired: true });
  if (verb === 'pin' || verb === 'unpin') await ask('memories.pin', { id, pinned: verb === 'pin' });
  const { pinned = wasPinned, current = false } = (await ask('memories.get', { id })) ?? {};
  return { id, title, pinned, current };
}
