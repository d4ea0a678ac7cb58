import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { downloadModel } from './download.ts';

test.each<[string, (proxy: string) => { env?: Record<string, string>; systemProxy?: string }, boolean]>([
  ['HTTPS_PROXY', (proxy) => ({ env: { HTTPS_PROXY: proxy } }), true],
  ['https_proxy', (proxy) => ({ env: { https_proxy: proxy } }), true],
  ["the desktop's setting", (systemProxy) => ({ systemProxy }), true],
  ['NO_PROXY', (proxy) => ({ env: { HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1' } }), false],
])('the download follows %s', async (_name, optionsFor, proxied) => {
  const sandbox = await testSandbox();
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => proxy.close());
  const { host } = new URL(sandbox.model.url);
  const { env, systemProxy } = optionsFor(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  const download = downloadModel(sandbox.project, { env: { ...env, HF_ENDPOINT: `https://${host}` }, systemProxy });
  await expect(download).rejects.toThrow(proxied ? '407' : 'could not be downloaded');
  expect(tunnels).toEqual(proxied ? [host] : []);
});
