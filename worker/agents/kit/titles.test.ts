import Database from 'better-sqlite3';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { SCRIPTS } from '../../../e2e/support/histories.ts';
import { Talk } from '../../../e2e/support/talk.ts';
import { testWorker, type TestWorker } from '../../../e2e/support/test-worker.ts';
import { importTranscript } from '../../../e2e/support/transcript.ts';
import { addPastPause } from '../../privacy/pauses.ts';

const line = (record: object): string => `${JSON.stringify(record)}\n`;
const generated = ({ sessionId }: Talk, aiTitle: string): string => line({ type: 'ai-title', aiTitle, sessionId });
const chosen = ({ sessionId }: Talk, customTitle: string): string =>
  line({ type: 'custom-title', customTitle, sessionId });
const summary = (leaf: string, text: string): string =>
  line({ type: 'summary', summary: text, leafUuid: (JSON.parse(leaf) as { uuid: string }).uuid });

const read = ({ core, sandbox }: TestWorker, path: string, text: string): Promise<void> =>
  importTranscript(core, sandbox.write(path, text));
const titles = async ({ ask }: TestWorker): Promise<string[]> =>
  (await ask('conversations.list')).items.map(({ title }) => title).sort();

test('the latest title is shown, cleaned, and the user’s outranks a model’s', async () => {
  const world = await testWorker();
  const talk = new Talk();
  let text =
    talk.turn('hm, look', 'ls') +
    generated(talk, 'First guess') +
    generated(talk, 'Log in\nwith password=Zq81kLm2pX9w');
  await read(world, talk.path, text);
  expect(await titles(world)).toEqual([expect.stringMatching(/^Log in with password=\[/)]);
  text += chosen(talk, 'Login work') + talk.turn('more', 'pwd') + generated(talk, 'Later guess');
  await read(world, talk.path, text);
  expect(await titles(world)).toEqual(['Login work']);
});

test('a name that is given before the first prompt waits for it', async () => {
  const world = await testWorker();
  const talk = new Talk();
  const named = chosen(talk, 'Release');
  await read(world, talk.path, named);
  await read(world, talk.path, named + talk.turn('go', 'ls'));
  expect(await titles(world)).toEqual(['Release']);
});

test('a summary titles the conversation that has its leaf, and the latest leaf wins', async () => {
  const world = await testWorker();
  const [one, other] = [new Talk(), new Talk()];
  const [prompt, reply] = [one.prompt('first'), one.reply('Done.')];
  await read(world, one.path, prompt + reply);
  const lines =
    summary(reply, 'All of one') +
    summary(prompt, 'Start of one') +
    summary(new Talk().reply('?'), 'Unknown') +
    other.turn('second', 'ls');
  await read(world, other.path, lines);
  expect(await titles(world)).toEqual(['All of one', 'second']);
  const exit = other.user('<local-command-stdout>Bye!</local-command-stdout>');
  await read(world, other.path, lines + exit + summary(exit, 'All of the other'));
  expect(await titles(world)).toEqual(['All of one', 'All of the other']);
});

describe('no title is taken from a conversation with', () => {
  const CASES: Record<string, (talk: Talk, world: TestWorker) => string> = {
    'a private turn': (talk) => talk.turn('<private>zebra</private>', 'pwd'),
    'a partly private prompt': (talk) => talk.turn('Fix <private>zebra</private> now', 'pwd'),
    'a call into an excluded project': (talk) => talk.turn('Go on', 'cat /work/hidden/plan.txt'),
    'a turn in a pause'(talk, { core }) {
      addPastPause(core, { startedAt: talk.at + 500, endedAt: talk.at + 60_000 });
      return talk.turn('zebra', 'pwd');
    },
  };
  test.each(Object.entries(CASES))('%s', async (_, hidden) => {
    const world = await testWorker({ excludedProjects: ['/work/hidden'] });
    const [talk, later] = [new Talk(), new Talk()];
    talk.at = world.clock.now() - 86_400_000;
    const start = talk.turn('Hello', 'ls') + hidden(talk, world);
    talk.at += 120_000;
    const leaf = talk.prompt('Thanks');
    await read(world, talk.path, start + leaf + generated(talk, 'The zebra') + chosen(talk, 'A zebra'));
    await read(world, later.path, summary(leaf, 'Of the zebra'));
    expect(await titles(world)).toEqual(['Hello']);
    expect(filesHolding(world.core.paths.data, 'zebra')).toEqual([]);
  });
});

test('a title is exported and restored, goes with any part that is forgotten, and does not come back', async () => {
  const [world, other] = [await testWorker(), await testWorker()];
  const [talk, fork] = [new Talk(), new Talk()];
  const turns = talk.turn('Hello', 'ls') + talk.turn('Rename the zebra', 'pwd');
  await read(world, talk.path, turns + generated(talk, 'Zebra naming'));
  const copy = turns.replaceAll(talk.sessionId, fork.sessionId);
  await read(world, fork.path, copy + fork.turn('Another way', 'id') + chosen(fork, 'Zebra naming (fork)'));
  expect(await titles(world)).toEqual(['Another way', 'Zebra naming']);

  const path = join(world.sandbox.home, 'all.jsonl');
  await world.ask('export', { path, format: 'jsonl' });
  const restore = async ({ ask }: TestWorker) => ask('imports.wait', await ask('imports.start', { paths: [path] }));
  await restore(other);
  expect(await titles(other)).toEqual(['Another way', 'Zebra naming']);

  const messageIds = world.core.db.values<number>("SELECT id FROM pending_messages WHERE label = 'Rename the zebra'");
  await world.ask('forget', { messageIds });
  await read(world, talk.path, turns + generated(talk, 'Zebra naming') + generated(talk, 'Zebra naming'));
  await restore(world);
  expect(await titles(world)).toEqual(['Another way', 'Hello']);
  expect(filesHolding(world.core.paths.data, 'Zebra naming')).toEqual([]);
});

test.each(['codex', 'gemini', 'copilot', 'opencode'] as const)('%s’s title is read', async (agent) => {
  const world = await testWorker();
  const { sandbox, core } = world;
  const script = SCRIPTS[agent](Date.parse('2026-03-01'));
  script.prompt('hello');
  script.reply('Done.');
  const path = sandbox.write(script.path, '');
  if (agent === 'gemini') script.writes.push(line({ $set: { summary: 'Cache: "why"' } }));
  if (agent === 'copilot')
    sandbox.write(join(dirname(script.path), 'workspace.yaml'), `name: 'Cache: "why"'\nuser_named: false\n`);
  if (agent === 'codex') {
    const id = basename(path, '.jsonl').slice(-36);
    const names = [
      line({ id, thread_name: 'Old' }),
      line({ id, thread_name: 'Cache: "why"' }),
      line({ id: 'x', thread_name: 'No' }),
    ];
    sandbox.write('.codex/session_index.jsonl', names.join(''));
  }
  if (agent === 'opencode') {
    const database = new Database(path).exec(script.writes.join(';'));
    await importTranscript(core, path);
    expect(await titles(world)).toEqual(['hello']);
    database.exec(`UPDATE session SET title = 'Cache: "why"'`).close();
  } else sandbox.write(script.path, script.writes.join(''));
  await importTranscript(core, path);
  expect(await titles(world)).toEqual(['Cache: "why"']);
});
