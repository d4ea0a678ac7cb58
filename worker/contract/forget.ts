import * as z from 'zod';
import type { Message } from './activity.ts';
import type { MemoryKind } from './memory.ts';

const ids = z.array(z.int()).max(1000).default([]);

/** Everything that is named goes, in any mix. */
export const forgetTargetSchema = z.strictObject({
  memoryIds: ids,
  /** Evidence: a prompt, a call or a reply. */
  messageIds: ids,
  sessionId: z.string().min(1).max(512).optional(),
  projectId: z.int().optional(),
});

export type ForgetTarget = z.output<typeof forgetTargetSchema>;

export interface Listed<Item> {
  count: number;
  /** The first few hundred. */
  items: Item[];
}

export interface NamedMemory {
  id: number;
  kind: MemoryKind;
  title: string;
  /** The user wrote, edited or pinned it. */
  curated: boolean;
}

/**
 * - `also-elsewhere`: it rests on another conversation too.
 * - `same-source`: it loses its evidence, and may tell of the same thing.
 * - `same-words`: it is a memory of its own that has the same words.
 * - `replaced`: what replaced it goes, and it remains history.
 */
export type WhyStaying = 'also-elsewhere' | 'same-source' | 'same-words' | 'replaced';

export const WHY_STAYING: Record<WhyStaying, string> = {
  'also-elsewhere': 'Another conversation says it too',
  'same-source': 'From the same turn; loses its evidence',
  'same-words': 'Has the same words',
  replaced: 'Remains outdated, with nothing in its place',
};

/** Exactly what Forget would erase. */
export interface ForgetPreview {
  /** Given to `forget` as `shown`, it makes that refuse if more or other things would go by then. */
  fingerprint: string;
  project: string | null;
  /** These go with all that they hold. */
  conversations: Listed<{ sessionId: string; title: string }>;
  memories: Listed<NamedMemory>;
  /** The count takes in the messages of whole conversations. The items are the others. */
  messages: Listed<Pick<Message, 'id' | 'kind' | 'tool' | 'label'>>;
  /** Receipts in other conversations that quote any of it. A placeholder stays of each. */
  receipts: number;
  /** Related memories that are not erased. */
  staying: (NamedMemory & { why: WhyStaying })[];
}
