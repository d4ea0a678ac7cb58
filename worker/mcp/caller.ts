import { AGENTS } from '../agents/agents.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { callerOf, type Recipient } from '../recall/recipient.ts';

/** The agent behind a tool call. Undefined for a client that has no hooks: it speaks for no project. */
export function identify(core: Core, meta: unknown): Recipient | undefined {
  const toolUseId = AGENTS.map((agent) => agent.hooks?.callIdOf(meta)).find(Boolean);
  if (toolUseId === undefined) return undefined;
  const caller = callerOf(core.db, toolUseId);
  if (caller === 'excluded') throw new Refusal('This project is excluded from Cairn.');
  if (!caller && excludesAnything(core))
    throw new Refusal(
      'Some projects are excluded from Cairn, and its hook did not say which project this call is from.',
    );
  return caller;
}
