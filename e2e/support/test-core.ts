import { onTestFinished } from 'vitest';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import type { Clock } from '../../worker/core/clock.ts';
import { Core } from '../../worker/core/core.ts';
import { createSandbox, type Sandbox } from './sandbox.ts';

/** A sandbox that goes away with the running unit test. */
export async function testSandbox(settings?: SettingsPatch): Promise<Sandbox> {
  const sandbox = await createSandbox(settings);
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A real store with nothing running on it. */
export async function testCore(settings?: SettingsPatch, clock?: Clock): Promise<{ core: Core; sandbox: Sandbox }> {
  const sandbox = await testSandbox(settings);
  const core = new Core({ env: sandbox.env, lock: true, clock });
  sandbox.defer(() => core.close());
  return { core, sandbox };
}
