import * as z from 'zod';
import type { Evidence } from '../contract/activity.ts';
import type { Memory } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { getMemory } from '../memory/read.ts';
import { isWithheld } from '../memory/withheld.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { evidenceById } from '../views/evidence.ts';

/** Memories and evidence are numbered apart, so the agent sees `#12` for the one and `e12` for the other. */
export const refSchema = z.union([
  z.int(),
  z.string().regex(/^\s*#?e?\d{1,15}\s*$/i, 'Expected an id such as 12 or "e345"'),
]);
type Ref = z.output<typeof refSchema>;

export type Found = { memory: Memory; evidence?: undefined } | { memory?: undefined; evidence: Evidence };

/** Undefined if it does not exist, was deleted or is withheld: the agent cannot tell which. */
export function lookUp(core: Core, ref: Ref): Found | undefined {
  const id = Number(/\d+/.exec(String(ref))?.[0]);
  if (/e/i.test(String(ref))) {
    const evidence = evidenceById(core.db, id);
    return evidence && !isMessageWithheld(core, evidence) ? { evidence } : undefined;
  }
  const memory = getMemory(core.db, id);
  return memory && !isWithheld(core, memory) ? { memory } : undefined;
}
