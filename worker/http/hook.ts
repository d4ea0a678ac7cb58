import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import { agentAskedFor } from '../agents/agents.ts';
import type { Agent, Hook } from '../agents/kit/agent.ts';
import { isFollowed, noteHook } from '../agents/state.ts';
import { reasonOf } from '../contract/rpc.ts';
import { turnOfPrompt } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Watcher } from '../history/watcher.ts';
import { captureEvent, type HookEvent } from '../ingest/events.ts';
import { isWhollyPrivate } from '../ingest/prompt.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { keysOf } from '../privacy/marks.ts';
import { safeForAgent } from '../privacy/redaction-owed.ts';
import { mayRecall, type Recall } from '../recall/recall.ts';
import type { Exchange } from './server.ts';

export interface HookParts {
  core: Core;
  recall: Recall;
  watcher: Pick<Watcher, 'catchUp' | 'learnTurns'>;
}

/** Answers once the event is on disk, by its hook or in its agent's history, with what the agent should be told. */
export async function answerHook(
  { core, recall, watcher }: HookParts,
  { request, body }: Exchange,
): Promise<object | undefined> {
  const header = (name: string): string | undefined => request.headers[`x-cairn-${name}`]?.toString() || undefined;
  // Node reads header bytes as Latin-1. On Windows curl may send another code page, and then `cwd` has to do.
  const bytes = Buffer.from(header('project-dir') ?? '', 'latin1');
  const startFolder = (isUtf8(bytes) && !bytes.includes('?') && bytes.toString()) || undefined;
  const agent = agentAskedFor(header('agent'));
  const hook = agent.hooks.read(body, { startFolder, entrypoint: header('entrypoint'), eventName: header('event') });
  if (!hook || !isFollowed(core, agent)) return undefined;
  const { event, before, source, transcript } = hook;
  try {
    if (source !== undefined) {
      await watcher.catchUp(source);
      if (event.kind === 'prompt' && !event.subagent) event.privateTurn = isWhollyPrivate(event.text);
    } else if (transcript && agent.history && missedItsPrompt(core, event)) {
      await watcher.learnTurns(agent.history, transcript);
    }
    const meaning = await recall.meaningOf(event);
    const text = await core.db.commit(() => {
      core.db.oncePerCommit(`hook of ${agent.name}`, () => noteHook(core, agent));
      event.switchedOffSince = switchedOffSince(core, agent, hook);
      if (source === undefined) captureEvent(core, event);
      return [before, event]
        .flatMap((one) => (one && mayRecall(one) && recallFor(core, () => recall.onEvent(one, meaning))) || [])
        .join('\n');
    });
    core.report('capture', null);
    core.report('database', null);
    return text ? hook.reply(safeForAgent(core, text)) : undefined;
  } catch (error) {
    core.report('capture', `The latest event could not be stored. ${core.db.storageFault(error) ?? reasonOf(error)}`);
    throw error;
  }
}

/** The settings files are read once for the hooks of a commit, which had all arrived by then. */
function switchedOffSince(core: Core, { name, hooks }: Agent, { event, transcript }: Hook): number | undefined {
  const folder = event.startFolder ?? event.cwd;
  const key = JSON.stringify(['switched off', name, folder, dirname(transcript ?? '')]);
  return core.db.oncePerCommit(key, () => hooks.switchedOffSince?.(core, folder, transcript));
}

/** Cairn may have been closed when the turn began, with a private prompt. */
function missedItsPrompt(core: Core, event: HookEvent): boolean {
  if (!event.promptId || (event.kind !== 'after-call' && event.kind !== 'turn-end')) return false;
  return !turnOfPrompt(core.db, event) && !isKeptOut(core, { keys: keysOf(event) });
}

/** A bug in recall must not cost the event that is being stored, nor leave memories noted as given. */
function recallFor(core: Core, recall: () => string | undefined): string | undefined {
  try {
    const context = core.db.savepoint(recall);
    if (context) core.report('recall', null);
    return context;
  } catch (error) {
    if (core.db.storageFault(error)) throw error;
    core.log.bug(error);
    core.report('recall', `Recall failed: ${reasonOf(error)}`);
    return undefined;
  }
}
