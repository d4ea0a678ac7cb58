import type { Moment } from '../contract/recall.ts';
import type { Core } from '../core/core.ts';
import { memoryKey, noteGiven, type AgentContext } from '../receipts/given.ts';
import { insertOpened, insertReceipt } from '../receipts/receipts.ts';
import { putOnRecord, type Recipient } from './recipient.ts';
import type { Rendered } from './render.ts';

/** Stores the recipient's conversation if need be. If nothing of it may be stored, its context is off the record. */
export function contextOf(core: Core, recipient: Recipient): AgentContext {
  return { ...recipient, offRecord: putOnRecord(core, recipient) === undefined };
}

export function recordInjection(core: Core, recipient: Recipient, moment: Moment, { text, items }: Rendered): void {
  const context = contextOf(core, recipient);
  noteGiven(
    core,
    context,
    items.flatMap(({ memoryId, key }) => [memoryId ? memoryKey(memoryId) : [], key ?? []].flat()),
  );
  if (context.offRecord) return;
  const quoted = items.flatMap(({ memoryId, mentions = [], messageIds = [], why }) => [
    ...(memoryId ? [{ memoryId, why }] : []),
    ...mentions.map((id) => ({ memoryId: id, why: 'Named beside another turn' })),
    ...messageIds.map((messageId) => ({ messageId, why })),
  ]);
  insertReceipt(core, { sessionId: context.sessionId, moment, at: core.clock.now(), text, items: quoted });
}

export function recordOpened(core: Core, recipient: Recipient, memoryIds: number[]): void {
  const context = contextOf(core, recipient);
  noteGiven(core, context, memoryIds.map(memoryKey));
  if (!context.offRecord) for (const id of memoryIds) insertOpened(core, context.sessionId, id, core.clock.now());
}
