import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CanaryWorld } from '../../e2e/support/canary-world.ts';
import { setConnected } from '../privacy/chosen-agents.ts';

const WORDS = ['prompt1x', 'call1x', 'helper1x', 'reply1x', 'prompt2x'];

/** Cairn is closed, a conversation has no hooks, and then the settings change. Its second turn ends in private. */
async function inDoubt(place = (path: string) => path) {
  const world = await CanaryWorld.open(1);
  const { sandbox } = world;
  const { core } = await world.launch();
  setConnected(core, 'claude', true);
  const talk = world.talkIn('shop');
  const now = async (write: () => string): Promise<string> => {
    await world.tick();
    talk.at = Date.now() - 1000;
    return write();
  };
  let text = await now(() => talk.prompt('prompt1x'));
  text += await now(() => talk.toolUse('call1x'));
  const started = { toolUseResult: { agentId: 'a1' } };
  text += await now(() => talk.toolResult('call1x', 'ok', started));
  const inSubagent = { isSidechain: true, agentId: 'a1' };
  let subagent = await now(() => talk.user('Look into it.', inSubagent));
  subagent += await now(() => talk.toolUse('helper1x', inSubagent));
  subagent += await now(() => talk.toolResult('helper1x', 'ok', inSubagent));
  text += await now(() => talk.reply('reply1x'));
  await world.tick();
  await world.ask('capture.pause', { paused: true });
  text += await now(() => talk.prompt('CANARY in a pause'));
  await world.tick();
  await world.ask('capture.pause', { paused: false });
  await world.quit();
  text += await now(() => talk.prompt('prompt2x'));
  text += await now(() => talk.typedMidTurn('<private>CANARY</private>'));
  text += await now(() => talk.reply('CANARY after it'));
  text += await now(() => talk.prompt('<private>CANARY</private>'));
  text += await now(() => talk.reply('CANARY in private'));
  const transcript = sandbox.write(place(talk.path), text);
  sandbox.write(place(talk.subagentPath), subagent);
  await world.tick();
  sandbox.write('.claude/settings.json', '{"enabledPlugins":{"cairn@cairn":true}}');
  await world.import();
  return { world, talk, transcript, all: { sessionIds: [talk.sessionId] } };
}

async function readEverythingAgain(world: CanaryWorld): Promise<void> {
  await world.quit();
  await world.fork();
  await world.import();
  await world.settle();
}

const stored = (world: CanaryWorld): string[] => [...WORDS, 'CANARY'].filter((word) => world.stored(word).length > 0);

test('turns in doubt are held out by every route, and taken in without what was private or paused', async () => {
  const { world, talk, all } = await inDoubt();
  await readEverythingAgain(world);
  expect(stored(world)).toEqual([]);
  expect(await world.ask('held.list')).toMatchObject([{ sessionId: talk.sessionId, project: 'shop', turns: 3 }]);
  expect(await world.ask('status')).toMatchObject({ heldTurns: 3, messages: { failed: 0 } });

  expect(await world.ask('held.takeIn', all)).toEqual({ taken: 3, left: 0 });
  expect(stored(world)).toEqual(WORDS);
  const { messages } = await world.ask('status');
  await readEverythingAgain(world);
  expect(stored(world)).toEqual(WORDS);
  expect(await world.ask('status')).toMatchObject({ heldTurns: 0, messages });
  expect(world.sandbox.model.requests).toEqual([]);
});

test('turns that the user keeps out stay out, whatever is done next', async () => {
  const { world, all } = await inDoubt();
  expect(await world.ask('held.keepOut', all)).toBe(3);
  expect(await world.ask('held.takeIn', all)).toEqual({ taken: 0, left: 0 });
  await readEverythingAgain(world);
  expect(stored(world)).toEqual([]);
  expect(await world.ask('held.list')).toEqual([]);
});

test('turns stay held while their project is excluded or their transcript is gone', async () => {
  const { world, talk, transcript, all } = await inDoubt();
  const text = readFileSync(transcript, 'utf8');
  rmSync(transcript);
  expect(await world.ask('held.takeIn', all)).toEqual({ taken: 0, left: 3 });
  expect(stored(world)).toEqual([]);

  await world.ask('settings.update', { patch: { excludedProjects: ['shop'] } });
  world.sandbox.write(talk.path, text);
  expect(await world.ask('held.takeIn', all)).toEqual({ taken: 0, left: 3 });
  expect(stored(world)).toEqual([]);
});

test('a restored store still asks, and one that has the answer does not ask again', async () => {
  const { world, all } = await inDoubt();
  const path = join(world.sandbox.home, 'export.jsonl');
  await world.ask('export', { format: 'jsonl', path });
  await world.ask('held.keepOut', all);
  await world.import(path);
  expect(await world.ask('held.list')).toEqual([]);

  const other = await CanaryWorld.open(2);
  await other.import(path);
  expect(await other.ask('held.list')).toMatchObject([{ turns: 3 }]);
});

test("a container's history is never in doubt", async () => {
  const { world } = await inDoubt((path) => path.replace('projects/', 'projects/containers/'));
  expect(await world.ask('held.list')).toEqual([]);
  expect(stored(world)).toEqual(WORDS);
});
