import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askModel } from '../../../e2e/support/ask-model.ts';
import { FIXTURES } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';

/** From a real llama-server, by `npm run llama -- --record`. */
const RECORDED = JSON.parse(readFileSync(join(FIXTURES, 'llama-server.json'), 'utf8')) as Record<
  string,
  { note: string; repeats: number; status: number; raw: string }
>;

const failure = (fault: string, words: string) => ({ ok: false, fault, reason: expect.stringContaining(words) });
const skip = { ok: true, text: expect.stringMatching(/^<skip_observation/) };

test.each([
  ['loading', failure('unclear', '503 Loading model')],
  ['wrong path', failure('provider', '404')],
  ['prompt over the context', failure('input', 'exceeds the available context size (512 tokens)')],
  ['context full in the reply', failure('input', 'full at 512 tokens')],
  ['whole', skip],
  ['whole, from the cache', skip],
])('%s', async (name, reply) => {
  const { note, repeats, status, raw } = RECORDED[name]!;
  const { core, sandbox } = await testCore();
  core.updateSettings({ observer: { kind: 'openai', baseUrl: `${sandbox.model.url}/v1`, model: 'tiny' } });
  sandbox.model.respond = () => ({ status, raw });
  const asked = askModel(core, note.repeat(repeats));
  expect(await asked.reply).toMatchObject(reply);
  const { input, output, cacheRead } = asked.usage()!;
  expect(input! + output! + cacheRead!).toBe(JSON.parse(raw).usage?.total_tokens ?? 0);
});
