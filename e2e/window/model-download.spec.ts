import { expect } from '@playwright/test';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { MODEL } from '../../worker/search-engine/model.ts';
import { launchApp } from '../support/app.ts';
import { embeddingModel } from '../support/embedding-model.ts';
import { test } from '../support/sandboxed-test.ts';

test('a failed download of the model says why, and shows its progress when it is tried again', async ({ sandbox }) => {
  const folder = await embeddingModel();
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  let down = true;
  const hub = createServer(({ url = '' }, response) => {
    if (down) response.writeHead(503).end();
    else void released.then(() => createReadStream(join(folder, url.split(MODEL.revision)[1]!)).pipe(response));
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => void hub.close());

  const env = { HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}` };
  const { window } = await launchApp(sandbox, { env });
  await window.getByRole('button', { name: 'Settings' }).click();
  await window.getByRole('radio', { name: 'Recall' }).click();
  await window.getByRole('button', { name: 'Download and turn on' }).click();
  await expect(window.getByRole('alert').first()).toContainText(/could not be downloaded.*503/);

  down = false;
  await window.getByRole('button', { name: 'Try again' }).click();
  await expect(window.getByRole('progressbar', { name: 'Download' })).toBeVisible();
  release();
  await expect(window.getByText('Ready. Everything is indexed.')).toBeVisible({ timeout: 60_000 });
});
