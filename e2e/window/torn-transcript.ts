import type { Sandbox } from '../support/sandbox.ts';

/** Writes the prompt "Tidy up" and then lines that are cut short, each of which fails. Gives the file's path. */
export function tornTranscript(sandbox: Sandbox, timestamp: string, torn = 1): string {
  const message = { role: 'user', content: 'Tidy up' };
  const prompt = { type: 'user', sessionId: 'torn', uuid: 'u1', cwd: sandbox.project, timestamp, message };
  const cut = Array.from({ length: torn }, (_, line) => `{"uuid":"a${line}","type":"assist\n`);
  return sandbox.write('old/torn.jsonl', `${JSON.stringify(prompt)}\n${cut.join('')}`);
}
