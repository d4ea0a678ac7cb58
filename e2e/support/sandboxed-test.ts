import { test as base } from '@playwright/test';
import { createSandbox, type Sandbox } from './sandbox.ts';

/** Playwright's `test`, with a sandbox whose user is past the first run. */
export const test = base.extend<{ sandbox: Sandbox }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async sandbox({}, provide) {
    const sandbox = await createSandbox({ app: { onboarded: true } });
    await provide(sandbox);
    await sandbox.close();
  },
});
