import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CanaryWorld } from '../../e2e/support/canary-world.ts';
import { postHook } from '../../e2e/support/hook.ts';
import type { Talk } from '../../e2e/support/talk.ts';
import { storedMessages } from '../../e2e/support/transcript.ts';
import { WORDS_LEFT_OUT } from '../conversations/agent-words.ts';
import { addMemory } from '../memory/edit.ts';

const EXCLUDING = { patch: { excludedProjects: ['secret'] } };
const READ = 'cat ../secret/pay.csv';
const SUBAGENT = { isSidechain: true, agentId: 'a1' };

async function setUp({ excluding = true } = {}) {
  const world = await CanaryWorld.open(1);
  if (excluding) await world.ask('settings.update', EXCLUDING);
  const talk = world.talkIn('demo');
  talk.at = Date.now();
  return { world, talk, sandbox: world.sandbox };
}

function delegation(talk: Talk): string {
  const content = [{ type: 'tool_use', id: 'ask', name: 'Agent', input: { prompt: 'Look around' } }];
  return talk.line('assistant', { message: { content, stop_reason: 'tool_use' } });
}

/** Calls that hold nothing but the agent's words. */
function wordyCalls(talk: Talk, words: string): string {
  const inputs = {
    Agent: { description: words, prompt: words },
    TodoWrite: { todos: [{ content: words, status: 'pending' }] },
    ExitPlanMode: { plan: words },
    AskUserQuestion: { questions: [{ question: words, options: [] }] },
    mcp__chat__post: { message: words },
  };
  return Object.entries(inputs)
    .map(([name, input]) => {
      const content = [{ type: 'tool_use', id: `toolu_${name}`, name, input }];
      const use = talk.line('assistant', { message: { content, stop_reason: 'tool_use' } });
      return use + talk.toolResult(`toolu_${name}`, words);
    })
    .join('');
}

/** Two turns in which the agent only talks. */
function followUps(talk: Talk): string {
  const first = talk.prompt('And the rest?') + talk.reply('The rest is canary4x.');
  return first + talk.prompt('Go on') + talk.reply('It goes on with canary5x.');
}

const RULE = 'Never run migrations against production.';

async function rulesOf(world: CanaryWorld): Promise<string[]> {
  return (await world.launch()).core.db.values<string>('SELECT quote FROM memories WHERE quote IS NOT NULL');
}

async function expectNoCanary(world: CanaryWorld, ...kept: string[]): Promise<void> {
  await world.settle();
  await world.ask('settings.update', { patch: { excludedProjects: [] } });
  await world.import();
  await world.ask('distil.start', {});
  await world.settle();
  expect({ stored: world.stored('canary'), sent: world.sent('canary') }).toEqual({ stored: [], sent: [] });
  expect(world.missing([...kept, WORDS_LEFT_OUT])).toEqual([]);
}

test("after a call in an excluded project, a transcript's remarks, wordy calls and reply are left out until it works elsewhere in a later turn", async () => {
  const { world, talk, sandbox } = await setUp();
  const touching =
    talk.prompt('kept1x') +
    talk.call(READ) +
    talk.reply('It has canary1x.', null) +
    talk.call('make kept2x') +
    wordyCalls(talk, 'canary3x');
  sandbox.write(
    talk.path,
    touching + talk.reply('So canary2x.') + followUps(talk) + talk.turn('Next', 'make', 'kept3x'),
  );
  await expectNoCanary(world, 'kept1x', 'kept2x', 'kept3x');
});

test.for([
  { what: 'names it', command: READ, output: 'ok' },
  { what: 'lists its files', command: 'grep -r pay ..', output: '../secret/pay.csv:1' },
])('so is the reply of a hook, once, after a call that $what', async ({ command, output }) => {
  const { world, talk, sandbox } = await setUp();
  const lines =
    talk.prompt('kept1x') + talk.toolUse(command) + talk.toolResult(command, output) + talk.reply('canary1x');
  for (const hook of [
    { hook_event_name: 'UserPromptSubmit', prompt: 'kept1x' },
    {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_use_id: command,
      tool_input: { command },
      tool_response: output,
    },
    { hook_event_name: 'Stop', last_assistant_message: 'canary1x' },
  ])
    await postHook(sandbox, { session_id: talk.sessionId, cwd: talk.cwd, prompt_id: talk.promptId, ...hook });
  expect(world.stored('canary')).toEqual([]);
  sandbox.write(talk.path, lines);
  await expectNoCanary(world, 'kept1x');
  const ends = storedMessages((await world.launch()).core.db).filter((message) => message.startsWith('turn_end'));
  expect(ends).toEqual([`turn_end: ${WORDS_LEFT_OUT}`]);
});

test.for(['foreground', 'background'])(
  "so is all that came of a %s subagent's call, although its transcript is read last",
  async (where) => {
    const { world, talk, sandbox } = await setUp();
    await world.quit();
    let text = talk.prompt(`kept1x. ${RULE}`) + delegation(talk);
    if (where === 'background') text += talk.toolResult('ask', 'Launched.') + talk.reply('kept2x');
    const subagent =
      talk.user('Look around', SUBAGENT) + talk.call('make', SUBAGENT).repeat(3000) + talk.call(READ, SUBAGENT);
    const report = `<task-notification><tool-use-id>ask</tool-use-id><result>canary1x</result></task-notification>`;
    text += where === 'background' ? talk.prompt(report) : talk.toolResult('ask', 'canary1x');
    sandbox.write(
      talk.path,
      text +
        wordyCalls(talk, 'canary3x') +
        talk.reply('The file that it found says canary2x, and so on and so forth.') +
        followUps(talk),
    );
    sandbox.write(talk.subagentPath, subagent);
    await expectNoCanary(world, 'kept1x', ...(where === 'background' ? ['kept2x'] : []));
    expect(await rulesOf(world)).toEqual([RULE]);
  },
);

test('a restore leaves them out, with their summary, if the project is excluded only in this store', async () => {
  const { world, talk, sandbox } = await setUp({ excluding: false });
  const touching = talk.prompt(`kept1x. ${RULE}`) + talk.call(READ) + wordyCalls(talk, 'canary2x');
  sandbox.write(
    talk.path,
    touching + talk.reply('The pay is canary1x.') + followUps(talk) + talk.turn('Next', 'make', 'kept2x'),
  );
  await world.ask('settings.update', { patch: { observer: { kind: 'local' } } });
  await world.settle();
  const { core } = await world.launch();
  const draft = {
    type: 'discovery' as const,
    title: 'canary3x',
    narrative: 'Saved',
    facts: [],
    concepts: [],
    files: [],
  };
  const id = addMemory(core, { projectId: 1, sessionId: talk.sessionId, author: 'agent', draft });
  core.db.sql('UPDATE memories SET at = (SELECT min(started_at) FROM turns) WHERE id = ?').run(id);
  const path = join(sandbox.home, 'export.jsonl');
  await world.ask('export', { format: 'jsonl', path });

  const { world: other } = await setUp();
  await other.import(path);
  await expectNoCanary(other, 'kept1x', 'kept2x');
  expect(await rulesOf(other)).toEqual([RULE]);
});
