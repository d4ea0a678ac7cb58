import { expect, test } from 'vitest';
import { parse } from './rpc.ts';
import { settingsSchema } from './settings.ts';

test.each([
  [{ port: 70_000 }, 'port: Must be at most 65535'],
  [{ port: 1.5 }, 'port: Must be a whole number'],
  [{ budget: { dailyTokens: -1 } }, 'budget.dailyTokens: Must be at least 0'],
  [
    { observer: { baseUrl: 'localhost:11434' } },
    'observer.baseUrl: Must be an address that starts with http:// or https://',
  ],
  [{ observer: { kind: 'gpt' } }, 'observer.kind: Must be local or claude or openai'],
  [{ observer: { model: ' ' } }, 'observer.model: Must not be empty'],
  [{ observer: { model: 'm'.repeat(5000) } }, 'observer.model: Must have at most 4096 characters'],
  [{ redactSecrets: 'yes' }, 'redactSecrets: Must be true or false'],
])('%j is refused in plain words', (settings, reason) => {
  expect(() => parse(settingsSchema, settings)).toThrow(reason);
});
