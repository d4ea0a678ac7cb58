import { expect, test } from 'vitest';
import { CLAUDE } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { observerEnv } from './environment.ts';

test.each([
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_ANTHROPIC_AWS',
  'ANTHROPIC_AWS_WORKSPACE_ID',
  'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD',
  'ANTHROPIC_GOOGLE_CLOUD_PROJECT',
  'CLAUDE_CODE_USE_GATEWAY',
  'ANTHROPIC_PROFILE',
  'ANTHROPIC_CONFIG_DIR',
  'ANTHROPIC_IDENTITY_TOKEN_FILE',
])("%s goes with Claude Code's own sign-in, and not with a key", async (name) => {
  const { core } = await testCore();
  core.env[name] = 'set';
  expect(observerEnv(core, CLAUDE, undefined)[name]).toBe('set');
  expect(observerEnv(core, CLAUDE, 'dummy-key')[name]).toBeUndefined();
});
