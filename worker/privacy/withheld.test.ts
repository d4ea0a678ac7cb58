import { expect, test } from 'vitest';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';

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
