import { expect } from '@playwright/test';
import { existsSync, mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { api, cairn, serve } from './support/cairn.ts';
import { idsIn } from './support/hook.ts';
import { stdioClient, type McpClient } from './support/mcp.ts';
import { test } from './support/sandboxed-test.ts';

const DRAFT = { title: 'Deploy from tags', narrative: 'A tag starts the release.' };

/** For each tool: its arguments, given the id of a memory saved from DRAFT, and what its answer must hold. */
const USES: Record<string, (id: number) => [args: Record<string, unknown>, answer: string]> = {
  search: (id) => [{ query: 'deploy tags', limit: 50 }, `#${id}`],
  timeline: (id) => [{ id }, DRAFT.title],
  get_observations: (id) => [{ ids: [id] }, DRAFT.narrative],
  recap: () => [{ since: '1d' }, '# Recap of'],
  why: () => [{ path: 'release.yml' }, 'No recorded turn changed release.yml'],
  remember: (id) => [{ ...DRAFT, title: `Correction of ${id}`, replaces: id }, `in place of #${id}`],
  retire: (id) => [{ id }, `Retired #${id}`],
};

test('one client uses every tool before Cairn starts, across a restart, and after it has stopped', async ({
  sandbox,
}) => {
  const client = await stdioClient(sandbox);
  expect(client.tools.toSorted(), 'each tool needs an entry in USES').toEqual(Object.keys(USES).toSorted());
  expect(existsSync(join(sandbox.data, 'cairn.db'))).toBe(false);
  const useEveryTool = async (): Promise<void> => {
    for (const [tool, use] of Object.entries(USES)) {
      const [args, answer] = use(idsIn(await client.call('remember', DRAFT))[0] ?? 0);
      expect(await client.call(tool, args)).toContain(answer);
    }
  };

  await useEveryTool();
  const first = await serve(sandbox);
  await useEveryTool();
  await first.kill();
  await useEveryTool();
  const second = await serve(sandbox);
  await useEveryTool();
  await second.stop();
  await useEveryTool();
  await expect(client.call('search', { qery: 'x' })).rejects.toThrow('qery');
});

test('its project is that of the working folder or of --project, and an excluded one gets nothing', async ({
  sandbox,
}) => {
  const other = join(sandbox.home, 'other');
  mkdirSync(other);
  const here = await stdioClient(sandbox);
  const there = await stdioClient(sandbox, { cwd: other });
  const ours = idsIn(await here.call('remember', DRAFT));
  const theirs = idsIn(await there.call('remember', DRAFT));
  const found = async (client: McpClient): Promise<number[]> => idsIn(await client.call('search', { query: 'deploy' }));
  expect(await found(here)).toEqual(ours);
  expect(await found(await stdioClient(sandbox, { args: ['--project', 'other'] }))).toEqual(theirs);
  const nowhere = await stdioClient(sandbox, { cwd: parse(other).root });
  expect(await found(nowhere)).toHaveLength(2);
  await expect(nowhere.call('remember', DRAFT)).rejects.toThrow('Say which project');
  const off = await stdioClient(sandbox, { env: { CAIRN_OFF: '1' } });
  await expect(off.call('remember', DRAFT)).rejects.toThrow('Not saved');

  sandbox.write('.cairn/settings.json', JSON.stringify({ excludedProjects: [other] }));
  await expect(found(there)).rejects.toThrow('excluded');
  expect(await found(nowhere)).toEqual(ours);
});

test("it speaks for its agent's conversation that is in mid-turn, and a private turn saves nothing", async ({
  sandbox,
}) => {
  await serve(sandbox);
  const prompt = (text: string): Promise<Response> =>
    api(sandbox, '/api/hook', {
      session_id: 's1',
      cwd: sandbox.project,
      hook_event_name: 'UserPromptSubmit',
      prompt: text,
    });
  const agent = await stdioClient(sandbox, { name: 'claude-code' });
  const editor = await stdioClient(sandbox);
  await prompt('Set up the release');
  await agent.call('remember', DRAFT);
  const { results } = JSON.parse((await cairn(sandbox, ['search', 'deploy', '--json'])).stdout);
  expect(results).toMatchObject([{ title: DRAFT.title, sessionId: 's1' }]);

  await prompt('<private>Rotate the keys</private>');
  for (const client of [agent, editor]) await expect(client.call('remember', DRAFT)).rejects.toThrow('Not saved');
});

test("with Cairn closed, an agent's turn may be private, so it can search but not save", async ({ sandbox }) => {
  await (await stdioClient(sandbox)).call('remember', DRAFT);
  const agent = await stdioClient(sandbox, { name: 'gemini-cli' });
  expect(await agent.call('search', { query: 'deploy' })).toContain(DRAFT.title);
  await expect(agent.call('remember', DRAFT)).rejects.toThrow('Cairn is closed');
});

test('a hung worker does not hold up the start of a client', async ({ sandbox }) => {
  (await serve(sandbox)).child.kill('SIGSTOP');
  expect((await stdioClient(sandbox)).tools).toContain('search');
});
