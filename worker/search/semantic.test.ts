import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { embeddingModel } from '../../e2e/support/embedding-model.ts';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { testSearch, type TestSearch } from '../../e2e/support/test-search.ts';
import type { SemanticState } from '../contract/search.ts';
import { EMBEDDER_SCRIPT } from '../core/install.ts';
import { IDLE_MS } from '../search-engine/embedder-process.ts';
import { MODEL, MODEL_FILES } from '../search-engine/model.ts';
import { indexFaults } from './check.ts';
import { GATHER_MS } from './indexing-task.ts';
import { createSearch } from './search.ts';

const modelDir = await embeddingModel();
const onLinux = test.runIf(process.platform === 'linux');

const FIX = 'Sign-in fails once the session cookie expires';
const PARAPHRASE = 'users get logged out';

async function embedded({ clock, search }: Pick<TestSearch, 'clock' | 'search'>): Promise<void> {
  await expect
    .poll(() => {
      clock.advance(GATHER_MS);
      return { semantic: search.semanticState(), unindexed: search.unindexed() };
    })
    .toEqual({ semantic: { state: 'ready' }, unindexed: 0 });
}

function children(): number[] {
  return readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

/** A stand-in for the hub on loopback. Returns the paths that it is asked for. */
async function hub({ core, sandbox }: TestSearch, answer: (file: string) => Buffer | undefined): Promise<string[]> {
  const asked: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    asked.push(url);
    const body = answer(url.split(`${MODEL.revision}/`)[1] ?? '');
    response.writeHead(body ? 200 : 404).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  sandbox.defer(() => server.close());
  core.env.HF_ENDPOINT = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return asked;
}

test('a folder without the model shows as broken, and keywords still work', async () => {
  const { remember, find } = await testSearch({ search: { modelDir: '~/nowhere' } });
  remember(FIX);
  expect(await find('cookie')).toMatchObject({
    results: [{ title: FIX }],
    lanes: ['all-terms', 'any-term'],
    semantic: { state: 'broken', reason: expect.stringMatching(/Zoë Q Test.nowhere has no tokenizer_config/) },
  });
});

test.each([
  [undefined, 'answered 404'],
  [Buffer.from('{}'), 'checksum'],
  [Buffer.alloc(1000), 'longer'],
])('a download that goes wrong says why', async (body, reason) => {
  const at = await testSearch();
  await hub(at, () => body);
  at.core.updateSettings({ search: { semantic: true } });
  await expect
    .poll(() => at.search.semanticState())
    .toEqual({ state: 'broken', reason: expect.stringContaining(reason) });
});

test('a command on the store downloads nothing', async () => {
  const at = await testSearch({}, false);
  const asked = await hub(at, () => undefined);
  at.core.updateSettings({ search: { semantic: true } });
  expect((await at.find('anything')).semantic).toMatchObject({
    reason: expect.stringContaining('not been downloaded'),
  });
  expect(asked).toEqual([]);
});

describe('with the model', () => {
  test('it is downloaded only once the user agrees, with progress, and then finds paraphrases', async () => {
    const at = await testSearch();
    const { core, search, remember, find, titles } = at;
    const asked = await hub(at, (file) => readFileSync(join(modelDir, file)));
    remember(FIX);
    remember('Invoices round half to even');
    expect(await find(PARAPHRASE)).toMatchObject({ results: [], semantic: { state: 'off' } });
    expect([asked, search.unindexed()]).toEqual([[], 0]);

    const states: SemanticState[] = [];
    core.onChange(['status'], () => states.push(search.semanticState()));
    core.updateSettings({ search: { semantic: true } });
    expect(search.unindexed()).toBe(2);
    await embedded(at);
    expect(states.some((now) => now.state === 'downloading' && now.received > 0 && now.received < now.total)).toBe(
      true,
    );
    expect(await find(PARAPHRASE)).toMatchObject({
      results: [{ title: FIX }],
      lanes: ['all-terms', 'any-term', 'rescore', 'neighbours'],
    });
    expect(await titles(PARAPHRASE, { type: 'gotcha' })).toEqual([]);
    expect(await titles('banana bread recipe')).toEqual([]);

    core.updateSettings({ excludedProjects: ['demo'] });
    expect(await titles(PARAPHRASE)).toEqual([]);
    core.db.sql('DELETE FROM memories').run();
    await search.purge();
    expect(core.db.value('SELECT count(*) FROM search_vectors')).toBe(0);
    expect(indexFaults(core.db)).toEqual([]);
    expect(asked).toHaveLength(3);
  });

  test.skipIf(process.platform !== 'linux')(
    'damaged weights show as broken until they are replaced and the model is reloaded',
    async () => {
      const at = await testSearch();
      const folder = join(at.sandbox.home, 'model');
      cpSync(modelDir, folder, { recursive: true });
      writeFileSync(join(folder, MODEL_FILES.weights.path), 'not a model');
      at.core.updateSettings({ search: { modelDir: folder } });
      await expect
        .poll(() => at.search.semanticState())
        .toMatchObject({ reason: expect.stringContaining('does not run') });

      at.remember(FIX);
      cpSync(modelDir, folder, { recursive: true });
      at.search.reloadModel();
      await embedded(at);
      expect(await at.titles(PARAPHRASE)).toEqual([FIX]);
    },
  );

  onLinux('indexing resumes after a restart, and the child comes and goes with the work', async () => {
    const {
      core,
      clock,
      sandbox,
      remember,
      titles,
      search: command,
    } = await testSearch({ search: { modelDir } }, false);
    remember(FIX);
    await command.catchUp();
    const interrupted = createSearch(core, { background: true });
    clock.advance(GATHER_MS);
    await expect.poll(children).toHaveLength(1);
    await interrupted.close();
    expect([children(), command.unindexed()]).toEqual([[], 1]);

    const search = createSearch(core, { background: true });
    sandbox.defer(() => search.close());
    await embedded({ clock, search });
    clock.advance(IDLE_MS);
    await expect.poll(children).toEqual([]);
    expect(search.semanticState()).toEqual({ state: 'ready' });
    expect(await titles(PARAPHRASE)).toEqual([FIX]);
  });

  test.skipIf(process.platform === 'win32')('the child ends when its parent is killed', async () => {
    const sandbox = await testSandbox();
    const script = `const child = require('node:child_process').fork(process.argv[1], [process.argv[2]], { execArgv: [] });
      child.on('message', () => console.log('working')).send('text');`;
    const parent = spawn(process.execPath, ['-e', script, EMBEDDER_SCRIPT, modelDir], {
      env: { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    await once(parent.stdout, 'data');
    parent.kill('SIGKILL');
    // The child shares the parent's output, which therefore closes only when both have ended.
    expect(await once(parent, 'close')).toEqual([null, 'SIGKILL']);
  });
});
