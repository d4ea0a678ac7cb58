import { isUtf8 } from 'node:buffer';
import { hookSchema, type HookPayload } from '../contract/hook.ts';
import { parse, reasonOf } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { captureHook } from '../ingest/hook.ts';
import type { Recall } from '../recall/recall.ts';
import type { Exchange } from './server.ts';

/** Answers once the event is on disk, with what Claude Code should tell the agent, if anything. */
export async function answerHook(core: Core, recall: Recall, { request, body }: Exchange): Promise<object | undefined> {
  const hook = parse(hookSchema, body);
  const header = request.headers['x-cairn-project-dir'];
  // Node reads header bytes as Latin-1. On Windows curl may send another code page, and then `cwd` has to do.
  const bytes = Buffer.from(String(header ?? ''), 'latin1');
  const startFolder = (isUtf8(bytes) && !bytes.includes('?') && bytes.toString()) || undefined;
  try {
    const additionalContext = await core.db.commit(() => {
      captureHook(core, hook, startFolder);
      return recallFor(core, recall, hook, startFolder);
    });
    core.report('capture', null);
    core.report('database', null);
    return additionalContext
      ? { hookSpecificOutput: { hookEventName: hook.hook_event_name, additionalContext } }
      : undefined;
  } catch (error) {
    core.report('capture', `The latest event could not be stored. ${core.db.storageFault(error) ?? reasonOf(error)}`);
    throw error;
  }
}

/** A bug in recall must not cost the event that is being stored, nor leave memories noted as given. */
function recallFor(core: Core, recall: Recall, hook: HookPayload, startFolder: string | undefined): string | undefined {
  try {
    const context = core.db.savepoint(() => recall.onHook(hook, startFolder));
    if (context) core.report('recall', null);
    return context;
  } catch (error) {
    if (core.db.storageFault(error)) throw error;
    core.log.bug(error);
    core.report('recall', `Recall failed: ${reasonOf(error)}`);
    return undefined;
  }
}
