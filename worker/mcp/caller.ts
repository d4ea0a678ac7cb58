import * as z from 'zod';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { callerOf, type Reader } from '../recall/reader.ts';

const metaSchema = z.object({ 'claudecode/toolUseId': z.string() });

/** The agent behind a tool call. Undefined for a client that has no hooks: it speaks for no project. */
export function identify(core: Core, meta: unknown): Reader | undefined {
  const toolUseId = metaSchema.safeParse(meta).data?.['claudecode/toolUseId'];
  if (toolUseId === undefined) return undefined;
  const caller = callerOf(core.db, toolUseId);
  if (caller === 'excluded') throw new Refusal('This project is excluded from Cairn.');
  if (!caller && core.settings.excludedProjects.length > 0)
    throw new Refusal(
      'Some projects are excluded from Cairn, and its hook did not say which project this call is from.',
    );
  return caller;
}
