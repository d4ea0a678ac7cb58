import { expect } from '@playwright/test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SearchAnswer } from '../worker/contract/search.ts';
import { launchApp } from './support/app.ts';
import { api, cairn, status } from './support/cairn.ts';
import { embeddingModel } from './support/embedding-model.ts';
import { CLAUDE } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

test('the app embeds what it captures, and a paraphrase finds it with the app open or closed', async ({ sandbox }) => {
  const modelDir = await embeddingModel();
  sandbox.write(
    '.cairn/settings.json',
    JSON.stringify({ port: 0, search: { modelDir }, observer: { executable: CLAUDE } }),
  );
  const { app } = await launchApp(sandbox);
  await expect.poll(() => existsSync(join(sandbox.data, 'endpoint.json'))).toBe(true);
  const prompts = { signIn: 'Sign-in fails once the session cookie expires', money: 'Round invoices half to even' };
  for (const [session_id, prompt] of Object.entries(prompts)) {
    await api(sandbox, '/api/hook', { session_id, cwd: sandbox.project, hook_event_name: 'UserPromptSubmit', prompt });
  }
  await expect.poll(() => status(sandbox)).toMatchObject({ unindexed: 0, semantic: { state: 'ready' } });

  const search = async () =>
    JSON.parse((await cairn(sandbox, ['search', 'users get logged out', '--json'])).stdout) as SearchAnswer;
  const found = { results: [{ sessionId: 'signIn' }], lanes: ['all-terms', 'any-term', 'rescore', 'neighbours'] };
  expect(await search()).toMatchObject(found);
  await app.close();
  expect(await search()).toMatchObject(found);
});
