// npm run llama -- --server PATH --model FILE.gguf [--record]
// The whole worker against a real llama-server with one slot: while it is down, with a context that is too small for
// ordinary work, with one that is too small for a batch, and with a model that is left to itself.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { valueOf } from '../../worker/contract/rpc.ts';
import type { Status } from '../../worker/contract/status.ts';
import type { Tokens } from '../../worker/contract/usage.ts';
import { startWorker } from '../../worker/worker.ts';
import { sealBatches } from '../../worker/jobs/batches.ts';
import { takeCall } from '../support/from-claude.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { recordAnswers } from './record.ts';
import { freePort, LlamaServer } from './server.ts';

/** A tiny model cannot keep to Cairn's XML by itself. */
const SKIPPING = 'root ::= "<skip_observation reason=\\"" [a-z ]{5,30} "\\"/>"';
const PATIENCE_SECONDS = 1800;

const { values } = parseArgs({
  options: { server: { type: 'string' }, model: { type: 'string' }, record: { type: 'boolean' } },
});
if (!values.server || !values.model)
  throw new Error('Give --server, the path of llama-server, and --model, a GGUF file.');

const sandbox = await createSandbox({ watchTranscripts: false });
try {
  const server = new LlamaServer(sandbox, {
    program: resolve(values.server),
    model: resolve(values.model),
    port: await freePort(),
  });
  await (values.record ? recordAnswers(server, SKIPPING) : runWorker(server));
} finally {
  await sandbox.close();
}

async function runWorker(server: LlamaServer): Promise<void> {
  const worker = await startWorker({ env: sandbox.env, mode: 'serve' });
  sandbox.defer(() => worker.close());
  const { core } = worker;
  core.updateSettings({ observer: { kind: 'openai', baseUrl: `${server.url}/v1`, model: 'tiny' } });
  const status = async (): Promise<Status> => valueOf(await worker.request('status', {}));
  const spent = async (): Promise<Tokens> => valueOf(await worker.request('usage.report', { days: 2 })).total.tokens;

  /** One batch, with a command of about this many tokens for each size. */
  function batch(sessionId: string, ...sizes: number[]): void {
    for (const [index, size] of sizes.entries()) {
      takeCall(core, {
        sessionId,
        cwd: sandbox.project,
        toolUseId: `${sessionId}-${index}`,
        use: { tool: 'Bash', input: { command: `echo ${index} ${'the retry loop '.repeat(size / 3)}` } },
        result: { response: 'ok', isError: false },
      });
    }
    sealBatches(core, sessionId);
  }

  async function step(name: string, isReached: (now: Status) => boolean | undefined, failed: number): Promise<void> {
    await worker.request('queue.probe', {});
    await until(name, async () => Boolean(isReached(await status())), PATIENCE_SECONDS);
    const { messages, paused } = await status();
    console.log(`${name}: ${JSON.stringify({ ...messages, paused: paused?.reason })}`);
    assert.equal(messages.failed, failed);
  }

  batch('long', 1200, 1200, 1200, 1200);
  await step('The server is down', ({ paused }) => paused?.reason.includes('cannot be reached'), 0);
  await server.start(1024, SKIPPING);
  await step('A context of 1,024', ({ paused }) => paused?.reason.includes('ordinary size'), 0);

  await server.start(4096, SKIPPING);
  for (const name of ['a', 'b', 'c']) batch(name, 30);
  batch('too long', 6000);
  await step('A context of 4,096', ({ messages }) => messages.pending === 0, 1);
  console.log(`Failed alone: ${valueOf(await worker.request('jobs.failures', {}))[0]?.reason}`);
  const { input, output } = await spent();
  const served = {
    input: await server.metric('prompt_tokens_total'),
    output: await server.metric('tokens_predicted_total'),
  };
  console.log(`Tokens: ${JSON.stringify({ ledger: { input, output }, served })}`);
  assert.deepEqual({ input, output }, served);

  await server.start(1024);
  const cancelled = worker.request('observer.test', {});
  await until('the slot is at work', async () => (await server.metric('requests_processing')) === 1);
  await worker.request('observer.cancelTest', {});
  await until('the slot is free', async () => (await server.metric('requests_processing')) === 0);
  console.log(`A cancelled test frees the slot: ${JSON.stringify(await cancelled)}`);
  console.log(`A test with no grammar: ${JSON.stringify(await worker.request('observer.test', {}))}`);
}
