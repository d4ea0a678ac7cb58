import { _electron, expect, type ElectronApplication, type Page } from '@playwright/test';
import type { Menu, Notification } from 'electron';
import { join } from 'node:path';
import { sandboxSwitches } from '../../scripts/chromium-sandbox.ts';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import type { hostRequests } from '../../worker/contract/host.ts';
import type { requests } from '../../worker/contract/requests.ts';
import type { ArgsOf, Reply, ResultOf } from '../../worker/contract/rpc.ts';
import { REPOSITORY, type Sandbox } from './sandbox.ts';

const DESKTOP = join(import.meta.dirname, 'desktop.cts');

type Requests = typeof requests & typeof hostRequests;

interface LaunchOptions {
  /** A packaged app's launcher. Without it, the build in dist/ runs. */
  executable?: string;
  env?: Record<string, string>;
}

export interface Launched {
  app: ElectronApplication;
  window: Page;
  /** Waits until the tray's menu has such an item, enabled. */
  clickTray: (label: string) => Promise<void>;
  /** The labels of the tray's menu, and the name of its icon's file. */
  tray: () => Promise<{ labels: string[]; icon: string }>;
}

declare global {
  /** In the main process of an unpackaged app: see desktop.cts. */
  var desktop: { menu?: Menu; icon: string; notifications: Notification[]; links: string[] };
}

/** Opens the real app in the sandbox. It quits when the sandbox closes. */
export async function launchApp(sandbox: Sandbox, options: LaunchOptions = {}): Promise<Launched> {
  const electron = electronRuntime();
  const app = await _electron.launch({
    executablePath: options.executable ?? electron,
    args: options.executable ? [] : [...sandboxSwitches(electron), '--require', DESKTOP, REPOSITORY],
    cwd: sandbox.home,
    env: { ...sandbox.env, ...options.env },
    // Playwright would otherwise hold the page to the light theme.
    colorScheme: null,
  });
  sandbox.defer(() => app.close());

  const window = await app.firstWindow();
  await window.waitForURL('cairn://app/**');
  return {
    app,
    window,
    tray: () =>
      app.evaluate(() => ({
        labels: desktop.menu?.items.map(({ label }) => label).filter(Boolean) ?? [],
        icon: desktop.icon.replace(/^.*[\\/]|(Template)?\.png$/g, ''),
      })),
    clickTray: (label) =>
      expect
        .poll(() =>
          app.evaluate((_, wanted) => {
            const item = desktop.menu?.items.find(({ label, enabled }) => label === wanted && enabled);
            item?.click();
            return item?.label;
          }, label),
        )
        .toBe(label),
  };
}

/** A request as the window makes it. */
export function replyTo<Name extends keyof Requests>(
  window: Page,
  name: Name,
  args: ArgsOf<Requests, Name>,
): Promise<Reply<ResultOf<Requests, Name>>> {
  return window.evaluate(`cairn.request(${JSON.stringify(name)}, ${JSON.stringify(args)})`);
}

/** The same, for a request that has to succeed. */
export async function ask<Name extends keyof Requests>(
  window: Page,
  name: Name,
  args: ArgsOf<Requests, Name>,
): Promise<ResultOf<Requests, Name>> {
  const reply = await replyTo(window, name, args);
  if (!reply.ok) throw new Error(`${name}: ${reply.reason}`);
  return reply.value;
}
