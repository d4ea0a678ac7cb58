import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { fireHook } from '../../../e2e/support/hook.ts';
import { run } from '../../../e2e/support/run.ts';
import { testSandbox } from '../../../e2e/support/test-core.ts';
import { pathsFor } from '../../core/paths.ts';
import { portToken, publishEndpoint, readLiveEndpoint, withdrawEndpoint } from '../../core/endpoint.ts';
import { hookCommand, pluginFolder, writePlugin } from './plugin-folder.ts';

const STOP = { hook_event_name: 'Stop' };
const SILENT = { code: 0, stdout: '', stderr: '' };

/** The installed script, and a listener of the test's own. The data folder has a name that a shell would trip on. */
async function setUp(answer = (response: ServerResponse): unknown => response.end('{"a":"\\\\n ü"}')) {
  const sandbox = await testSandbox();
  sandbox.env.CAIRN_HOME = `${sandbox.home}/it's $HOME \`x\` $&`;
  const paths = pathsFor(sandbox.env);
  const requests: { headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ headers: request.headers, body });
      return answer(response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => server.close().closeAllConnections());
  const endpoint = { port: (server.address() as AddressInfo).port, token: portToken() };
  writePlugin(paths, endpoint.port);
  return { sandbox, paths, requests, endpoint, server };
}

test('posts a large payload as it is and prints the reply, whatever curl is set up to do', async () => {
  const { sandbox, paths, requests, endpoint } = await setUp();
  sandbox.defer(publishEndpoint(paths, endpoint));
  sandbox.write('.curlrc', 'include\nheader = "X-From-Curlrc: 1"');
  const prompt = '🪨\r\n'.repeat(500_000);
  const ran = await fireHook(
    sandbox,
    { ...STOP, prompt },
    { CAIRN_HOME: '', http_proxy: sandbox.model.url, ALL_PROXY: sandbox.model.url },
  );

  expect(ran).toEqual({ ...SILENT, stdout: '{"a":"\\\\n ü"}\n' });
  const { headers, body } = requests[0]!;
  expect(JSON.parse(body).prompt === prompt).toBe(true);
  expect(headers.authorization).toBe(`Bearer ${endpoint.token}`);
  expect(Buffer.from(String(headers['x-cairn-project-dir']), 'latin1').toString()).toBe(sandbox.project);
  expect([headers.expect, headers['x-from-curlrc']]).toEqual([undefined, undefined]);
  expect(filesHolding(pluginFolder(paths), endpoint.token)).toEqual([]);
  if (process.platform !== 'win32') expect(statSync(paths.endpoint).mode & 0o077).toBe(0);
});

test.each<[string, (response: ServerResponse) => unknown]>([
  ['an error', (response) => response.writeHead(500).end('{"error":"no"}')],
  ['a page', (response) => response.end('<html>')],
  ['half a reply', (response) => response.write('{"a":{}', () => response.destroy())],
  ['silence', () => {}],
])('prints nothing and exits 0 on %s', async (_, answer) => {
  const { sandbox, paths, requests, endpoint } = await setUp(answer);
  sandbox.defer(publishEndpoint(paths, endpoint));
  expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
  expect(requests).toHaveLength(1);
});

test('with Cairn closed, only SessionStart says so', async () => {
  const { sandbox, paths, requests, endpoint } = await setUp();
  publishEndpoint(paths, endpoint)();
  expect(existsSync(paths.endpoint)).toBe(false);
  expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
  const { stdout } = await fireHook(sandbox, { hook_event_name: 'SessionStart' });
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining('not running') });
  for (const content of ['', '{', JSON.stringify({ ...endpoint, pid: process.pid })]) {
    writeFileSync(paths.endpoint, content);
    expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
    expect(readLiveEndpoint(paths)).toBeUndefined();
  }
  expect(requests).toEqual([]);
});

test('in a container that shares the data folder, the start says why nothing is recalled', async () => {
  const { sandbox, paths, requests, endpoint, server } = await setUp();
  const said = async () => (await fireHook(sandbox, { hook_event_name: 'SessionStart' })).stdout;
  sandbox.defer(publishEndpoint(paths, endpoint));
  // With a network of its own, it finds the port closed.
  await once(server.close(), 'close');
  expect(JSON.parse(await said()).systemMessage).toMatch(/Cairn is running, but this container .* docs\/agents.md/);
  expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
  // With processes of its own, it does not see the worker.
  writeFileSync(paths.endpoint, readFileSync(paths.endpoint, 'utf8').replace(/"pid":\d+/, '"pid":999999999'));
  if (process.platform !== 'win32') expect(JSON.parse(await said()).systemMessage).toContain('outside this container');
  expect(requests).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a Claude Code that ignores `args` never runs a payload', async () => {
  const { sandbox, paths } = await setUp();
  const { hooks } = JSON.parse(readFileSync(`${pluginFolder(paths)}/hooks/hooks.json`, 'utf8')) as {
    hooks: Record<string, { hooks: { command: string }[] }[]>;
  };
  const commands = new Set(Object.values(hooks).flatMap((groups) => groups[0]!.hooks.map(({ command }) => command)));
  const input = JSON.stringify({ prompt: '$(touch ran)' });
  for (const command of commands)
    await run(sandbox, '/bin/sh', ['-c', command], {
      input,
      cwd: sandbox.home,
      env: { CLAUDE_PLUGIN_ROOT: pluginFolder(paths) },
    });
  expect([commands.size, existsSync(`${sandbox.home}/ran`)]).toEqual([1, false]);
});

const PROOFS = process.platform === 'linux' ? ['descriptor', 'start'] : ['start'];

describe.skipIf(process.platform === 'win32').each(PROOFS)('with the proof %s', (proof) => {
  /** Publishes from a process whose parent never waits for it, so that it stays a zombie once killed. */
  async function published() {
    const all = await setUp();
    const { sandbox, paths, endpoint } = all;
    const script = `const { publishEndpoint } = await import(${JSON.stringify(import.meta.resolve('../../core/endpoint.ts'))});
      publishEndpoint(...${JSON.stringify([paths, endpoint, proof])});
      console.log(process.pid);
      setTimeout(() => {}, 30_000);`;
    const parent = spawn(
      '/bin/sh',
      ['-c', '"$0" --input-type=module -e "$1" & exec sleep 30', process.execPath, script],
      {
        env: { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1' },
      },
    );
    const pid = Number(await once(parent.stdout, 'data'));
    sandbox.defer(() => parent.kill());
    sandbox.defer(() => process.kill(pid, 'SIGKILL'));
    return { ...all, pid };
  }

  test('a live worker is reached, and a zombie is not', async () => {
    const { sandbox, paths, requests, endpoint, pid } = await published();
    const { command, args } = hookCommand(paths);
    const headers = async () => (await run(sandbox, command, [...args, 'headers'])).stdout;
    withdrawEndpoint(paths);
    expect(readLiveEndpoint(paths)).toEqual({ ...endpoint, pid });
    expect(JSON.parse(await headers())).toEqual({ Authorization: `Bearer ${endpoint.token}` });
    await fireHook(sandbox, STOP);

    process.kill(pid, 'SIGKILL');
    await expect.poll(() => readLiveEndpoint(paths)).toBeUndefined();
    expect(process.kill(pid, 0)).toBe(true);
    expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
    expect(await headers()).not.toContain(endpoint.token);
    expect(requests).toHaveLength(1);
  });

  test('another process with the same pid does not count', async () => {
    const { sandbox, paths, requests, pid } = await published();
    const stored = readFileSync(paths.endpoint, 'utf8').replace(`"pid":${pid}`, `"pid":${process.ppid}`);
    writeFileSync(paths.endpoint, stored.replace(/ \d{4}"}/, ' 2001"}'));
    expect(readLiveEndpoint(paths)).toBeUndefined();
    expect(await fireHook(sandbox, STOP)).toEqual(SILENT);
    expect(requests).toEqual([]);
  });
});
