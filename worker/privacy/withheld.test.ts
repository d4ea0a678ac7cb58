import { expect, test } from 'vitest';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { ingestTitle } from '../ingest/title.ts';

const READ = 'cat ../secret/CANARY.csv';

test('a turn that read a project before it was excluded gives the agent its prompt and its rule, and none of its words', async () => {
  const { core, ask, sandbox, work, start, prompt } = await testRecall();
  await work({
    prompt: 'Compare the invoice rounding. Never run migrations against production.',
    calls: [[READ], { edit: 'invoice.ts' }],
    reply: 'The invoice rounding is wrong because their rate is CANARY percent.',
  });
  await work({ prompt: 'Explain the invoice rounding again', reply: 'As I said, the invoice has CANARY percent.' });
  await work({ prompt: 'Mend the login page', calls: [{ edit: 'login.ts' }], reply: 'Mended the login page.' });
  const mcp = await mcpClient(sandbox);
  let conversations = 0;
  async function told(): Promise<string> {
    const session_id = `later ${conversations++}`;
    const ids = [
      ...core.db.values<number>('SELECT id FROM memories'),
      ...core.db.values<string>("SELECT 'e' || id FROM pending_messages"),
    ];
    const texts = [
      await start({ session_id }),
      await prompt('Why is the invoice rounding wrong?', { session_id }),
      await mcp.call('search', { query: 'invoice rounding percent' }),
      await mcp.call('get_observations', { ids }),
      await mcp.call('timeline', { id: 'e1', after: 20 }),
      await mcp.call('recap', {}),
      await mcp.call('why', { path: `${sandbox.project}/invoice.ts`, project: 'demo' }),
    ];
    return texts.join('\n');
  }
  expect(await told()).toContain('CANARY');

  await ask('settings.update', { patch: { excludedProjects: ['secret'] } });
  const now = await told();
  expect(now).not.toContain('CANARY');
  for (const kept of ['Compare the invoice', 'Never run migrations', 'Mended the login']) expect(now).toContain(kept);

  await ask('settings.update', { patch: { excludedProjects: [] } });
  expect(await told()).toContain('CANARY percent');
});

test('the agent cannot save what it saw in an excluded project until it has worked elsewhere in a later turn', async () => {
  const { sandbox, hook, prompt, command } = await testRecall({ excludedProjects: ['secret'] });
  const mcp = await mcpClient(sandbox);
  async function remember(tool_use_id: string): Promise<string> {
    await hook('PreToolUse', { tool_name: 'mcp__plugin_cairn_cairn__remember', tool_input: {}, tool_use_id });
    return mcp.call('remember', { title: 'The rate', narrative: 'It is nine percent.' }, tool_use_id);
  }
  await prompt('Look at their rates', { prompt_id: 'one' });
  await command(READ, undefined, { prompt_id: 'one' });
  await expect(remember('toolu_one')).rejects.toThrow('touched a project that the user has excluded');
  await prompt('Now ours', { prompt_id: 'two' });
  await expect(remember('toolu_early')).rejects.toThrow('excluded');
  await command('cat rates.csv', undefined, { prompt_id: 'two' });
  expect(await remember('toolu_two')).toContain('Saved');
});

test('of a conversation that worked in two projects, the prompts of the one that is excluded later reach no agent', async () => {
  const { core, ask, sandbox, work, start, git } = await testRecall();
  git('init', '-b', 'main');
  git('init', '-b', 'main', '../secret');
  const above = { cwd: sandbox.home };
  const mend = (prompt: string, edit: string, reply?: string) => work({ prompt, calls: [{ edit }], reply }, above);
  await mend('Mend the invoice rounding', 'invoice.ts', 'Rounded the totals of each invoice to a cent.');
  await mend('No, raise the CANARY salary', '../secret/pay.ts');
  await mend('yes', 'footer.ts');
  const mcp = await mcpClient(sandbox);
  const ids = core.db.values<string>("SELECT 'e' || id FROM pending_messages");
  const told = async (session_id: string): Promise<string[]> => [
    await start({ session_id }),
    await mcp.call('recap', { project: 'demo' }),
    await mcp.call('why', { path: `${sandbox.project}/invoice.ts`, project: 'demo' }),
    await mcp.call('get_observations', { ids }),
  ];
  for (const text of await told('before')) expect(text).toContain('CANARY');
  await ask('settings.update', { patch: { excludedProjects: ['secret'] } });
  for (const text of await told('after')) expect(text).toMatch(/^(?![^]*CANARY)[^]*Rounded the totals/);
});

test('work stopped at the last turn that may be told', async () => {
  const { ask, work, start } = await testRecall();
  await work({ prompt: 'Mend the login page', calls: [{ edit: 'login.ts' }], reply: 'Mended the login page.' });
  await work({ prompt: 'Copy their rate', calls: [[READ], { edit: 'invoice.ts' }], reply: 'It is CANARY percent.' });
  await ask('settings.update', { patch: { excludedProjects: ['secret'] } });
  expect(await start({ session_id: 's2' })).toContain('Mended the login page');
});

test('why tells neither the answer behind a yes nor the conversation’s title, if they come of a withheld turn', async () => {
  const { ask, work, sandbox, core, clock } = await testRecall();
  await work({ prompt: 'Compare the invoice rates', calls: [[READ]], reply: 'Their rate is CANARY percent.' });
  await work({ prompt: 'yes', calls: [{ edit: 'invoice.ts' }], reply: 'Raised the invoice rate.' });
  const mcp = await mcpClient(sandbox);
  ingestTitle(core, 's1', { text: 'Match the CANARY rate', chosen: false, at: clock.now() });
  const why = () => mcp.call('why', { path: 'invoice.ts', project: 'demo' });
  expect(await why()).toMatch(/CANARY rate[^]*CANARY percent/);
  await ask('settings.update', { patch: { excludedProjects: ['secret'] } });
  expect(await why()).toMatch(/^(?![^]*CANARY)[^]*Raised the invoice rate/);
});

test('the note in place of a reply is neither a title nor an outcome', async () => {
  const { ask, work, sandbox } = await testRecall({ excludedProjects: ['secret'] });
  await work({ prompt: 'yes', calls: [[READ], { edit: 'invoice.ts' }] });
  expect((await ask('memories.list', {})).items).toMatchObject([{ title: 'Changed invoice.ts' }]);
  await work(
    { prompt: 'Copy the rounding of totals from their code', calls: [[READ], { edit: 'round.ts' }] },
    { session_id: 's2' },
  );
  expect(await (await mcpClient(sandbox)).call('recap', {})).toContain('from their code” → Changed round.ts');
});
