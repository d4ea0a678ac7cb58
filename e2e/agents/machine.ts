import { expect } from '@playwright/test';
import type * as z from 'zod';
import { recordSchema } from '../../worker/export/records.ts';
import { cairn } from '../support/cairn.ts';
import { run } from '../support/run.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { approveCodexHooks } from './approve.ts';
import { fetched } from './fetch.ts';
import { startAgentModel, type AgentModel, type Step } from './model.ts';
import { PROGRAMS, type Program } from './programs.ts';

interface TurnOptions {
  /** Goes on with the agent's first conversation. */
  again?: 'resume' | 'fork';
  env?: Record<string, string>;
  /** Answers in place of the steps. */
  next?: AgentModel['next'];
}

/** A user's machine with a repository and all four agents, each set up to talk to the mock. */
export interface Machine {
  /** Runs `cairn`, which must succeed, and gives what it printed. */
  cairn(...args: string[]): Promise<string>;
  connect(...programs: Program[]): Promise<void>;
  /** One turn of the real program, which must end well. Gives its requests to the model. */
  turn(program: Program, prompt: string, steps?: Step[], options?: TurnOptions): Promise<string[]>;
  /** Every stored message, as `agent kind: label`. A failed call has `failed` for its kind. */
  stored(): Promise<string[]>;
}

export async function machineIn(sandbox: Sandbox): Promise<Machine> {
  const model = await startAgentModel();
  sandbox.defer(() => model.close());
  for (const program of Object.values(PROGRAMS)) Object.assign(sandbox.env, program.setUp(sandbox, model.url));
  await run(sandbox, 'git', ['init', '-qb', 'main']);

  async function exported(): Promise<z.output<typeof recordSchema>[]> {
    const lines = (await machine.cairn('export', '-')).trim().split('\n').slice(1);
    return lines.map((line) => recordSchema.parse(JSON.parse(line)));
  }

  /** By the id that Cairn has stored, as in the resume command that it offers. */
  async function firstConversation({ name }: Program): Promise<string> {
    const find = async (): Promise<string> =>
      (await exported()).flatMap((one) =>
        one.record === 'conversation' && one.agent === name ? one.sessionId : [],
      )[0] ?? '';
    await expect.poll(find).not.toBe('');
    return find();
  }

  const machine: Machine = {
    async cairn(...args) {
      const ran = await cairn(sandbox, args);
      expect(ran.code, ran.stdout + ran.stderr).toBe(0);
      return ran.stdout;
    },
    async connect(...programs) {
      await machine.cairn('connect', ...programs.map(({ name }) => name));
      if (programs.includes(PROGRAMS.codex)) await approveCodexHooks(sandbox);
    },
    async turn(program, prompt, steps = [], { again, env, next } = {}) {
      const left = [...steps];
      model.next = next ?? ((): Step => left.shift() ?? { text: 'Done.' });
      const [command = '', ...args] = program.command(
        await fetched(program.package),
        prompt,
        again && { how: again, id: await firstConversation(program) },
      );
      // OpenCode would put quotes round a prompt that it got as an argument.
      const input = args.includes(prompt) ? '' : prompt;
      const ran = await run(sandbox, command, args, { input, env: { PWD: sandbox.project, ...env } });
      expect({ code: ran.code, left }, ran.stdout + ran.stderr).toEqual({ code: 0, left: [] });
      return model.requests.splice(0);
    },
    async stored() {
      const records = await exported();
      const agents = new Map(
        records.flatMap((one) => (one.record === 'conversation' ? [[one.sessionId, one.agent]] : [])),
      );
      const turns = new Map(
        records.flatMap((one) => (one.record === 'turn' ? [[one.id, agents.get(one.sessionId)]] : [])),
      );
      const messages = records.flatMap((job) =>
        job.record === 'job' ? job.messages.map((message) => ({ ...message, agent: turns.get(job.turn), job })) : [],
      );
      return messages
        .filter(({ kind }) => kind !== 'tool_result')
        .sort((one, other) => one.id - other.id)
        .map(({ agent, kind, key, label, job }) => {
          const failed = job.messages.some((half) => half.key === key && half.isError);
          return `${agent} ${failed ? 'failed' : kind}: ${label}`;
        });
    },
  };
  return machine;
}
