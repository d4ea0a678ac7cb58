import { isUtf8 } from 'node:buffer';
import type { Hooks } from '../agents/kit/agent.ts';
import { reasonOf } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { captureEvent, type HookEvent } from '../ingest/events.ts';
import type { Recall } from '../recall/recall.ts';
import type { Exchange } from './server.ts';

/** Answers once the event is on disk, with what the agent should be told, if anything. */
export async function answerHook(
  core: Core,
  recall: Recall,
  hooks: Hooks,
  { request, body }: Exchange,
): Promise<object | undefined> {
  const header = request.headers['x-cairn-project-dir'];
  // Node reads header bytes as Latin-1. On Windows curl may send another code page, and then `cwd` has to do.
  const bytes = Buffer.from(String(header ?? ''), 'latin1');
  const startFolder = (isUtf8(bytes) && !bytes.includes('?') && bytes.toString()) || undefined;
  const hook = hooks.read(body, startFolder, request.headers['x-cairn-entrypoint']?.toString());
  if (!hook) return undefined;
  try {
    hook.event.switchedOffSince = hooks.switchedOffSince?.(core, hook.event.startFolder ?? hook.event.cwd);
    const text = await core.db.commit(() => {
      captureEvent(core, hook.event);
      return recallFor(core, recall, hook.event);
    });
    core.report('capture', null);
    core.report('database', null);
    return text ? hook.reply(text) : undefined;
  } catch (error) {
    core.report('capture', `The latest event could not be stored. ${core.db.storageFault(error) ?? reasonOf(error)}`);
    throw error;
  }
}

/** A bug in recall must not cost the event that is being stored, nor leave memories noted as given. */
function recallFor(core: Core, recall: Recall, event: HookEvent): string | undefined {
  try {
    const context = core.db.savepoint(() => recall.onEvent(event));
    if (context) core.report('recall', null);
    return context;
  } catch (error) {
    if (core.db.storageFault(error)) throw error;
    core.log.bug(error);
    core.report('recall', `Recall failed: ${reasonOf(error)}`);
    return undefined;
  }
}
