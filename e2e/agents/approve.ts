import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Sandbox } from '../support/sandbox.ts';
import { fetched } from './fetch.ts';
import { PROGRAMS } from './programs.ts';

interface Listing {
  id?: number;
  result?: { data: { hooks: { key: string; currentHash: string }[] }[] };
}

/** Approves every hook as Codex's review screen does, under the keys and hashes that Codex itself gives. */
export async function approveCodexHooks(sandbox: Sandbox): Promise<void> {
  const codex = join(await fetched(PROGRAMS.codex.package), '@openai/codex/bin/codex.js');
  const server = spawn(process.execPath, [codex, 'app-server'], { cwd: sandbox.project, env: sandbox.env });
  const closed = once(server, 'close');
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line) as Listing;
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [sandbox.project] } });
    if (id !== 2) continue;
    for (const { key, currentHash } of result?.data[0]?.hooks ?? []) {
      const approval = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(join(sandbox.home, '.codex/config.toml'), approval);
    }
    server.stdin.end();
  }
  await closed;
}
