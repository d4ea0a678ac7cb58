import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_OUTPUT_TOKENS } from '../../worker/observer/call/model.ts';
import { notesPrompt } from '../../worker/observer/task/prompts.ts';
import { FIXTURES } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import type { LlamaServer } from './server.ts';

const NOTE = 'Money is stored as integer cents, because floats caused rounding errors. ';

/** Saves the server's answers as they are, for worker/observer/openai/llama-server.test.ts to replay. */
export async function recordAnswers(server: LlamaServer, skipping: string): Promise<void> {
  const answers: Record<string, unknown> = {};
  async function record(name: string, repeats: number, path = '/v1/chat/completions'): Promise<boolean> {
    const { system, user } = notesPrompt({ path: 'notes.md', text: NOTE.repeat(repeats) });
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: user },
    ];
    const body = JSON.stringify({ model: 'tiny', messages, max_tokens: MAX_OUTPUT_TOKENS });
    const response = await fetch(server.url + path, { method: 'POST', body });
    answers[name] = { note: NOTE, repeats, status: response.status, raw: await response.text() };
    return true;
  }

  await server.stop();
  await Promise.all([
    server.start(512, 'root ::= "<observation><title>" [a-z ]{1900}'),
    until('the port is open', () => record('loading', 1).catch(() => false)),
  ]);
  await record('wrong path', 1, '/api/v1/chat/completions');
  await record('prompt over the context', 100);
  await record('context full in the reply', 5);
  await server.start(2048, skipping);
  await record('whole', 80);
  await record('whole, from the cache', 80);
  writeFileSync(join(FIXTURES, 'llama-server.json'), `${JSON.stringify(answers, null, 2)}\n`);
}
