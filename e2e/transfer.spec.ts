import { expect } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cairn, json, serve, startCairn } from './support/cairn.ts';
import { never, observerReply } from './support/mock-model.ts';
import { CLAUDE, createSandbox, FIXTURES, type Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

const TRANSCRIPTS = join(FIXTURES, 'claude-code/transcripts');
const NOTE = '# Deploys\n\nDeploys go out on Tuesdays, because support is fully staffed then.\n';

function chooseModel(sandbox: Sandbox): void {
  sandbox.write('.cairn/settings.json', JSON.stringify({ port: 0, observer: { kind: 'claude', executable: CLAUDE } }));
}

/** A conversation of one prompt and its reply. */
function transcript(sandbox: Sandbox, path: string, sessionId: string): string {
  const line = (type: string, content: unknown, second: number) => ({
    type,
    sessionId,
    cwd: sandbox.project,
    uuid: `${sessionId}-${type}`,
    parentUuid: type === 'user' ? null : `${sessionId}-user`,
    timestamp: `2026-03-14T09:00:0${second}Z`,
    message: { role: type, content, stop_reason: 'end_turn' },
  });
  const lines = [
    line('user', 'Rename the build script', 0),
    line('assistant', [{ type: 'text', text: 'Renamed.' }], 1),
  ];
  return sandbox.write(path, lines.map((one) => `${JSON.stringify(one)}\n`).join(''));
}

test('history is imported, exported through the port, and restored elsewhere with the same results', async ({
  sandbox,
}) => {
  const imported = await json(sandbox, 'import', TRANSCRIPTS);
  expect(imported).toMatchObject({ state: 'done', refused: [], messages: { pending: 0, failed: 0 } });
  expect(imported.messages.summarized).toBeGreaterThan(0);

  await serve(sandbox);
  expect((await cairn(sandbox, ['import', TRANSCRIPTS])).stdout).toContain('nothing new');
  const { path, memories } = await json(sandbox, 'export', 'all.jsonl');
  expect(await cairn(sandbox, ['export', 'all.jsonl'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
  const piped = await cairn(sandbox, ['export', '-', '--project', 'Demo']);
  expect(piped.stdout.split('\n').slice(1)).toEqual(readFileSync(path, 'utf8').split('\n').slice(1));
  await json(sandbox, 'export', 'all.md');
  expect(readFileSync(join(sandbox.project, 'all.md'), 'utf8').match(/^### /gm)).toHaveLength(memories);

  const elsewhere = await createSandbox();
  sandbox.defer(() => elsewhere.close());
  expect(await json(elsewhere, 'import', path)).toMatchObject({ memories, messages: imported.messages });
  const { stdout } = await cairn(sandbox, ['search', 'file']);
  expect(stdout).not.toBe('');
  expect((await cairn(elsewhere, ['search', 'file'])).stdout).toBe(stdout);
});

test('refused files are listed by name, and the rest go on', async ({ sandbox }) => {
  sandbox.write('demo/docs/deploys.md', NOTE);
  const binary = sandbox.write('demo/docs/logo.txt', Buffer.alloc(100));
  const ran = await cairn(sandbox, ['import', 'docs', 'missing.md']);
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining('1 message summarized') });
  expect(ran.stderr).toContain(`Refused ${binary}: `);
  expect(ran.stderr).toContain(`Refused ${join(sandbox.project, 'missing.md')}: There is no such file`);
  expect((await cairn(sandbox, ['search', 'tuesdays'])).stdout).toContain('Deploys');
});

test("claude-mem's database is found without a path, and its plugin is pointed out", async ({ sandbox }) => {
  sandbox.write('.claude-mem/claude-mem.db', readFileSync(join(FIXTURES, 'claude-mem.db')));
  sandbox.write('.claude/settings.json', JSON.stringify({ enabledPlugins: { 'claude-mem@thedotmack': true } }));
  expect(await cairn(sandbox, ['import'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 memories brought over'),
    stderr: expect.stringContaining("claude-mem's plugin is still on"),
  });
});

test('history costs nothing until --distil, which also redoes what was imported before', async ({ sandbox }) => {
  const path = transcript(sandbox, 'history/first.jsonl', 'first');
  expect(await cairn(sandbox, ['import', path, '--distil'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--distil needs a model'),
  });
  chooseModel(sandbox);
  await json(sandbox, 'import', path, transcript(sandbox, 'history/second.jsonl', 'second'));
  await json(sandbox, 'import', transcript(sandbox, 'other/third.jsonl', 'third'));
  expect(sandbox.model.requests).toEqual([]);

  sandbox.model.respond = (request) => observerReply(request, 'Distilled by the model');
  const ran = await cairn(sandbox, ['import', join(sandbox.home, 'other'), '--distil']);
  expect(ran).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/redo this history: 2 jobs, about [\d,]+ tokens/),
  });
  const { results } = await json(sandbox, 'search', 'distilled', '--kind', 'summary');
  expect(results).toMatchObject([{ sessionId: 'third' }]);
  expect(await json(sandbox, 'status')).toMatchObject({ messages: { pending: 0, summarized: 6 } });
});

test('notes go to the model after an estimate, unless --local; a pause ends the command with its reason', async ({
  sandbox,
}) => {
  chooseModel(sandbox);
  await json(sandbox, 'import', '--local', sandbox.write('demo/a.md', NOTE));
  expect(sandbox.model.requests).toEqual([]);

  sandbox.model.respond = () => ({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
  const ran = await cairn(sandbox, ['import', '--json', sandbox.write('demo/b.md', '# Tabs\n\nWe indent with tabs.')]);
  expect(ran).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 job, about .*--local[^]*queue is paused.*key/),
  });
  expect(JSON.parse(ran.stdout)).toMatchObject({ messages: { pending: 1 } });

  const asked = sandbox.model.requests.length;
  await json(sandbox, 'import', TRANSCRIPTS);
  await json(sandbox, 'search', 'tabs');
  expect(sandbox.model.requests).toHaveLength(asked);
});

for (const route of ['on the store', 'through the port']) {
  test(`Ctrl-C stops an import ${route}, and the same command goes on`, async ({ sandbox }) => {
    test.skip(process.platform === 'win32', 'Windows has no signals.');
    chooseModel(sandbox);
    if (route === 'through the port') await serve(sandbox);
    const args = ['import', sandbox.write('demo/deploys.md', NOTE)];
    sandbox.model.respond = never;
    const { child } = startCairn(sandbox, args);
    const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
    await expect.poll(() => sandbox.model.requests.length).toBe(1);
    child.kill('SIGINT');
    expect(await ended).toEqual([expect.stringContaining('Run the same command to go on'), [130, null]]);
    await expect.poll(() => sandbox.model.requests[0]?.open).toBe(false);

    sandbox.model.respond = (request) => observerReply(request, 'Deploy on Tuesdays');
    expect(await json(sandbox, ...args)).toMatchObject({ messages: { summarized: 1, pending: 0, cancelled: 0 } });
    expect((await json(sandbox, 'search', 'tuesdays')).results).toMatchObject([
      { kind: 'note', title: 'Deploy on Tuesdays' },
    ]);
  });
}

test('a teammate imports the memories that were chosen, and no rule', async ({ sandbox }) => {
  const inProject = async (user: Sandbox, ...args: string[]) => {
    const ran = await cairn(user, args, { cwd: user.project });
    expect(ran.code, ran.stderr).toBe(0);
    return ran.stdout + ran.stderr;
  };
  await inProject(
    sandbox,
    'add',
    'Deploys go out on Tuesdays. The canary rollout needs the support team.',
    '--type',
    'decision',
  );
  await inProject(sandbox, 'add', 'Always answer briefly.');
  expect(await inProject(sandbox, 'export', 'team.md', '1', '2', '--by', 'Ops')).toContain(
    'Left out (a personal rule or preference): #2',
  );
  const shared = readFileSync(join(sandbox.project, 'team.md'), 'utf8');
  expect(await inProject(sandbox, 'export', '-', '--share')).toContain('## Deploys go out on Tuesdays');

  const teammate = await createSandbox();
  sandbox.defer(() => teammate.close());
  expect(await inProject(teammate, 'import', teammate.write('demo/team.md', shared))).toContain(
    '1 memory brought over',
  );
  expect(await inProject(teammate, 'show', '1')).toContain('shared by Ops');
  const told = await inProject(teammate, 'context', '--prompt', 'Start the canary rollout of our deploys');
  expect(told).toContain("[shared by Ops, not the user's words]");
});
