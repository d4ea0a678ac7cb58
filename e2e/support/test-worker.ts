import { randomUUID } from 'node:crypto';
import type { Args, RequestName, Result } from '../../worker/contract/requests.ts';
import { valueOf } from '../../worker/contract/rpc.ts';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import type { Origin } from '../../worker/conversations/origin.ts';
import type { Core } from '../../worker/core/core.ts';
import { startWorker, type Worker } from '../../worker/worker.ts';
import { takeCall, takePrompt, takeReply } from './from-claude.ts';
import { manualClock, type ManualClock } from './manual-clock.ts';
import type { Sandbox } from './sandbox.ts';
import { testSandbox } from './test-core.ts';

interface TestTurn extends Partial<Origin> {
  prompt?: string;
  /** Each becomes a Bash call. */
  commands?: string[];
  output?: string;
  /** Without one, the turn stays open. */
  reply?: string;
}

export interface TestWorker {
  worker: Worker;
  core: Core;
  sandbox: Sandbox;
  clock: ManualClock;
  /** A request's answer. A refusal is thrown. */
  ask: <Name extends RequestName>(name: Name, args?: Args<Name>) => Promise<Result<Name>>;
  /** Ingests a turn of the conversation `s1`, unless told another. */
  turn: (turn: TestTurn) => void;
}

export function askerOf(worker: Worker): TestWorker['ask'] {
  return async (name, args) => valueOf(await worker.request(name, args ?? ({} as Args<typeof name>)));
}

/** The whole worker in the test's own process, on a clock that the test moves. */
export async function testWorker(settings?: SettingsPatch): Promise<TestWorker> {
  const sandbox = await testSandbox({ watchTranscripts: false, ...settings });
  const clock = manualClock();
  const worker = await startWorker({ env: sandbox.env, mode: 'serve', clock });
  sandbox.defer(() => worker.close());
  const { core } = worker;
  return {
    worker,
    core,
    sandbox,
    clock,
    ask: askerOf(worker),
    turn({ prompt, commands = [], output = 'ok', reply, ...given }) {
      const origin = { sessionId: 's1', cwd: sandbox.project, promptId: randomUUID(), ...given };
      if (prompt !== undefined) takePrompt(core, { ...origin, text: prompt });
      for (const command of commands) {
        const use = { tool: 'Bash', input: { command } };
        takeCall(core, {
          ...origin,
          toolUseId: randomUUID(),
          use,
          result: { response: output, isError: false },
        });
      }
      if (reply !== undefined) takeReply(core, { ...origin, text: reply });
    },
  };
}
