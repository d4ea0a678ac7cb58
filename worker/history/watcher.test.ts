import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { storedMessages } from '../../e2e/support/transcript.ts';
import { AGENTS } from '../agents/agents.ts';
import { FINISHED_AFTER } from '../agents/kit/pass.ts';
import { systemClock, type Clock } from '../core/clock.ts';
import { setCapturePaused } from '../privacy/pauses.ts';
import { startWatcher } from './watcher.ts';

async function machine(clock?: Clock) {
  const { core, sandbox } = await testCore({}, clock);
  return {
    core,
    sandbox,
    launch: async () => {
      const watcher = await startWatcher(core, AGENTS);
      sandbox.defer(() => watcher.close());
      return watcher;
    },
    holds: (...messages: string[]) => expect.poll(() => storedMessages(core.db)).toEqual(messages),
  };
}

const turn = (prompt: string, command: string) => [`prompt: ${prompt}`, `tool_use: ${command}`, 'turn_end: Done.'];

test('a root is picked up when it appears, and again after it was removed', async () => {
  const { sandbox, launch, holds } = await machine();
  const watcher = await launch();
  expect(watcher.state()).toMatchObject({ roots: [{ watching: false }, { watching: false }], files: 0 });

  const talk = new Talk();
  sandbox.write(talk.path, talk.turn('one', 'a'));
  await holds(...turn('one', 'a'));
  expect(watcher.state()).toMatchObject({ roots: [{ watching: true }, { watching: false }], files: 1 });

  rmSync(join(sandbox.home, '.claude'), { recursive: true });
  await expect.poll(() => watcher.state().files).toBe(0);
  const path = sandbox.write(talk.path, talk.turn('two', 'b'));
  await holds(...turn('one', 'a'), ...turn('two', 'b'));
  appendFileSync(path, talk.turn('three', 'c'));
  await holds(...turn('one', 'a'), ...turn('two', 'b'), ...turn('three', 'c'));
});

test('history stays out, and what is written while the app is closed is caught up', async () => {
  const { core, sandbox, launch, holds } = await machine();
  const talk = new Talk();
  const path = sandbox.write(
    talk.path,
    talk.turn('old', 'a') + talk.prompt('old too') + talk.reply('Old reply.', null),
  );
  await (await launch()).close();

  talk.cwd = '/work/demo/docs';
  appendFileSync(path, talk.turn('new', 'b'));
  const bytes = readFileSync(path);
  await launch();
  await holds(...turn('new', 'b'));
  expect(core.db.values('SELECT path FROM projects')).toEqual(['/work/demo']);
  expect(readFileSync(path)).toEqual(bytes);
});

test('a private turn that began before the first launch stays private, with its subagent', async () => {
  const { sandbox, launch, holds } = await machine();
  const talk = new Talk();
  const path = sandbox.write(talk.path, talk.prompt('<private>secret</private>'));
  await launch();

  sandbox.write(talk.subagentPath, talk.subagent('secret'));
  const other = new Talk();
  sandbox.write(other.subagentPath, other.subagent('seen'));
  await holds('tool_use: seen');
  appendFileSync(path, talk.call('secret too') + talk.reply('secret') + talk.turn('public', 'a'));
  await holds('tool_use: seen', ...turn('public', 'a'));
});

test('an unfinished line is held back, and a reply waits across a restart without being stored', async () => {
  const { core, sandbox, launch, holds } = await machine();
  const watcher = await launch();
  const talk = new Talk({ promptIds: false });
  const start = talk.prompt('one') + talk.reply('<private>CANARY</private>Here.', null);
  const next = Buffer.from(talk.prompt('twö'));
  const cut = next.indexOf('ö') + 1;
  const path = sandbox.write(talk.path, Buffer.concat([Buffer.from(start), next.subarray(0, cut)]));
  await holds('prompt: one');
  await watcher.close();
  expect(core.db.connection.serialize().includes('CANARY')).toBe(false);

  await launch();
  appendFileSync(path, next.subarray(cut));
  await holds('prompt: one', 'turn_end: [private]Here.', 'prompt: twö');
});

test('a truncated or replaced file starts over without duplicates, and is still followed', async () => {
  const { sandbox, launch, holds } = await machine();
  await launch();
  const talk = new Talk();
  const [one, two, six] = [talk.turn('one', 'a'), talk.turn('two', 'b'), talk.turn('six', 'c')];
  const path = sandbox.write(talk.path, one + two);
  const expected = [...turn('one', 'a'), ...turn('two', 'b')];
  await holds(...expected);

  renameSync(sandbox.write('same length', one + six), path);
  expected.push(...turn('six', 'c'));
  await holds(...expected);
  appendFileSync(path, talk.turn('four', 'd'));
  expected.push(...turn('four', 'd'));
  await holds(...expected);
  writeFileSync(path, two + talk.turn('five', 'e'));
  await holds(...expected, ...turn('five', 'e'));
});

test('work done during Pause capture is passed over at catch-up', async () => {
  const talk = new Talk();
  const { core, sandbox, launch, holds } = await machine({ ...systemClock, now: () => talk.at + 1 });
  await (await launch()).close();
  setCapturePaused(core, true);
  const paused = talk.turn('paused', 'a');
  setCapturePaused(core, false);
  sandbox.write(talk.path, paused + talk.turn('resumed', 'b'));
  await launch();
  await holds(...turn('resumed', 'b'));
});

test('a turn that falls silent is ended', async () => {
  const clock = manualClock();
  const { core, sandbox, launch, holds } = await machine(clock);
  await launch();
  const talk = new Talk();
  sandbox.write(talk.path, talk.prompt('go') + talk.call('a'));
  await holds('prompt: go', 'tool_use: a');
  // The timer is set once the reading is over, which may be just after its rows are seen.
  const afterSilence = () => {
    clock.advance(FINISHED_AFTER);
    return storedMessages(core.db).at(-1);
  };
  await expect.poll(afterSilence).toBe('turn_end: ');
});

test('what is written while watching is switched off stays out', async () => {
  const { core, sandbox, launch, holds } = await machine();
  const talk = new Talk();
  const path = sandbox.write(talk.path, '');
  const watcher = await launch();
  core.updateSettings({ watchTranscripts: false });
  await expect.poll(() => core.db.value('SELECT count(*) FROM watched_roots')).toBe(0);
  expect(watcher.state().files).toBe(0);
  appendFileSync(path, talk.turn('unwatched', 'a'));
  core.updateSettings({ watchTranscripts: true });
  await expect.poll(() => core.db.value('SELECT count(*) FROM watched_roots')).toBe(2);
  appendFileSync(path, talk.turn('watched', 'b'));
  await holds(...turn('watched', 'b'));
});

test('a rollout that Codex compresses and restores is one file throughout', async () => {
  const { sandbox, launch, holds } = await machine();
  const said = (message: string) =>
    `${JSON.stringify({ type: 'event_msg', payload: { type: 'user_message', message } })}\n`;
  const old = `{"type":"session_meta","payload":{"id":"one","cwd":"/work/demo"}}\n${said('old')}`;
  const name = '.codex/sessions/2026/03/01/rollout-one.jsonl';
  const compressed = sandbox.write(`${name}.zst`, zstdCompressSync(old));
  await launch();
  sandbox.write(name, old + said('new'));
  rmSync(compressed);
  await holds('prompt: new');
});

test('a file that cannot be read is shown until it is gone, and costs no other file', async () => {
  const { core, sandbox, launch, holds } = await machine();
  mkdirSync(join(sandbox.home, '.claude/projects'), { recursive: true });
  symlinkSync(join(sandbox.home, '.claude/projects'), join(sandbox.home, '.claude/projects/circle'));
  await launch();
  const broken = sandbox.write('.claude/projects/a/broken.jsonl.zst', 'not compressed');
  const talk = new Talk();
  sandbox.write(talk.path, talk.turn('one', 'a'));
  await holds(...turn('one', 'a'));
  await expect.poll(() => [...core.problems.values()]).toEqual([expect.stringContaining(`Cannot read ${broken}`)]);
  rmSync(broken);
  await expect.poll(() => core.problems.size).toBe(0);
});
