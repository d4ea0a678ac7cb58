// Plays conversations through the hooks, each against a store that holds only what came before it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsFor } from '../../worker/core/paths.ts';
import { field, isRecord } from '../../worker/text/json.ts';
import { startWorker } from '../../worker/worker.ts';
import { contextOf, fireHook, postHook } from '../support/hook.ts';
import { manualClock } from '../support/manual-clock.ts';
import { askerOf } from '../support/test-worker.ts';
import type { Conversation, Step } from './replay-history.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';

export const PROMPTS = 5;

export interface Injected {
  /** 0 for the start. */
  turn: number;
  /** The hook's event, and the file or command that it was about. */
  event: string;
  subject: string;
  text: string;
}

export interface Played {
  conversation: Conversation;
  injections: Injected[];
}

export async function play(history: Conversation[], chosen: Conversation[]): Promise<Played[]> {
  const past = await createSandbox({ watchTranscripts: false });
  try {
    const worker = await startWorker({ env: past.env, mode: 'import' });
    past.defer(() => worker.close());
    const ask = askerOf(worker);
    const imported = new Map<Conversation, number>();
    const played: Played[] = [];
    for (const conversation of chosen) {
      const paths = history.flatMap((earlier) => {
        // Conversations overlap, so of a turn that was still running only the prompt is known.
        const known = earlier.turns
          .filter(({ steps }) => (steps[0]?.at ?? 0) < conversation.startedAt)
          .flatMap(({ lines, endedAt }) => (endedAt < conversation.startedAt ? lines : lines.slice(0, 1)));
        if (known.length === (imported.get(earlier) ?? 0)) return [];
        imported.set(earlier, known.length);
        checkOut(earlier.folder, 'main');
        return past.write(`history/${earlier.sessionId}.jsonl`, `${known.join('\n')}\n`);
      });
      if (paths.length > 0) await ask('imports.wait', await ask('imports.start', { paths }).then(({ id }) => ({ id })));
      const sandbox = await createSandbox({
        watchTranscripts: false,
      });
      try {
        await worker.core.db.connection.backup(pathsFor(sandbox.env).database);
        played.push({ conversation, injections: await playOne(sandbox, conversation) });
      } finally {
        await sandbox.close();
      }
    }
    return played;
  } finally {
    await past.close();
  }
}

async function playOne(sandbox: Sandbox, { sessionId, folder, startedAt, turns }: Conversation): Promise<Injected[]> {
  const clock = manualClock(startedAt);
  const worker = await startWorker({ env: sandbox.env, mode: 'serve', clock });
  sandbox.defer(() => worker.close());
  const injections: Injected[] = [];
  const fire = async (turn: number, { at, branch, hook }: Step): Promise<void> => {
    clock.advance(Math.max(0, at - clock.now()));
    if (branch) checkOut(folder, branch);
    const payload = {
      ...hook,
      session_id: sessionId,
      cwd: folder,
      prompt_id: turn ? `${sessionId}-${turn}` : undefined,
    };
    // The script only pipes a payload to the port, so the thousands of calls go there directly.
    const text = hook.tool_name
      ? await postHook(sandbox, payload)
      : contextOf((await fireHook(sandbox, payload, { CLAUDE_PROJECT_DIR: folder })).stdout);
    const subject = isRecord(hook.tool_input) ? field(hook.tool_input, 'file_path', 'command') : '';
    if (text) injections.push({ turn, event: hook.hook_event_name, subject, text });
  };
  await fire(0, {
    at: startedAt,
    branch: turns[0]?.steps[0]?.branch,
    hook: { hook_event_name: 'SessionStart', source: 'startup' },
  });
  for (const [index, { steps, reply, endedAt }] of turns.slice(0, PROMPTS).entries()) {
    for (const step of steps) await fire(index + 1, step);
    await fire(index + 1, {
      at: endedAt,
      branch: undefined,
      hook: { hook_event_name: 'Stop', last_assistant_message: reply },
    });
  }
  const { problems } = await askerOf(worker)('status');
  if (problems.length > 0) throw new Error(`The replay of ${sessionId} failed: ${JSON.stringify(problems)}`);
  return injections;
}

/** The history has no repository, so this is all that there is of one. */
function checkOut(folder: string, branch: string): void {
  mkdirSync(join(folder, '.git'), { recursive: true });
  writeFileSync(join(folder, '.git/HEAD'), `ref: refs/heads/${branch}\n`);
}
