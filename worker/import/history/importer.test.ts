import { expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import type { Sandbox } from '../../../e2e/support/sandbox.ts';
import { Talk } from '../../../e2e/support/talk.ts';
import { testSandbox } from '../../../e2e/support/test-core.ts';
import { askerOf } from '../../../e2e/support/test-worker.ts';
import { storedMessages } from '../../../e2e/support/transcript.ts';
import { startWorker } from '../../worker.ts';

/** Enough to have the history read on a thread. */
const PADDING = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(100_000) })}\n`.repeat(31);

/** Writes one conversation for each text, to be read in this order. */
function write(sandbox: Sandbox, padding: string, ...texts: ((talk: Talk) => string)[]): string[] {
  return texts.map((text, index) => {
    const talk = new Talk();
    talk.at += index * 60_000;
    return sandbox.write(`history/${talk.sessionId}.jsonl`, text(talk) + (index === 0 ? padding : ''));
  });
}

async function start(sandbox: Sandbox) {
  const worker = await startWorker({ env: sandbox.env, mode: 'import' });
  sandbox.defer(() => worker.close());
  const ask = askerOf(worker);
  const run = async (paths: string[]) => ask('imports.wait', await ask('imports.start', { paths }));
  return { core: worker.core, run };
}

const WAYS = [
  { way: 'a small history', padding: '' },
  { way: 'a large history', padding: PADDING },
];

test.for(WAYS)('in $way, a file that cannot be stored costs its neighbours nothing', async ({ padding }) => {
  const sandbox = await testSandbox();
  const names = ['one', 'two', 'bad', 'four'];
  const paths = write(sandbox, padding, ...names.map((name) => (talk: Talk) => talk.turn(name, `run ${name}`)));
  const { core, run } = await start(sandbox);
  core.db.connection.exec(`CREATE TEMP TRIGGER fault BEFORE INSERT ON pending_messages WHEN new.label = 'bad'
    BEGIN SELECT raise(ABORT, 'a made-up fault'); END`);

  expect(await run(paths)).toMatchObject({
    state: 'done',
    files: { done: 4, total: 4 },
    refused: [{ path: paths[2], reason: 'a made-up fault' }],
  });
  expect(storedMessages(core.db)).toEqual(
    ['one', 'two', 'four'].flatMap((name) => [`prompt: ${name}`, `tool_use: run ${name}`, 'turn_end: Done.']),
  );
});

test.for(WAYS)('in $way, what was read ahead is not stored under settings that have changed', async ({ padding }) => {
  const sandbox = await testSandbox({ redactSecrets: false });
  const paths = write(
    sandbox,
    padding,
    (talk) => talk.turn('Begin', 'ls'),
    (talk) =>
      talk.prompt('Go on') +
      talk.call('DB_PASSWORD=hunter2hunter2 make').replaceAll(/(?<=id":")DB_[^"]+/g, 'toolu_make') +
      talk.toolUse('grep -r plan /work') +
      talk.toolResult('grep -r plan /work', '/work/other/plan.md:1:zebra'),
  );
  const { core, run } = await start(sandbox);
  const nextSlice = core.db.nextSlice.bind(core.db);
  // The first pause after the import has begun comes between the reading of the first steps and their storing.
  core.db.nextSlice = () => {
    if (!core.settings.redactSecrets && core.db.value("SELECT 1 FROM imports WHERE state = 'running'"))
      core.updateSettings({ redactSecrets: true, excludedProjects: ['/work/other'] });
    return nextSlice();
  };

  expect(await run(paths)).toMatchObject({ state: 'done', files: { done: 2 }, refused: [] });
  expect(storedMessages(core.db)).toContain('tool_use: DB_PASSWORD=[redacted] make');
  for (const word of ['hunter2hunter2', 'zebra']) expect(filesHolding(sandbox.data, word)).toEqual([]);
});
