import { expect, test } from 'vitest';
import { apiKey } from './api-key.ts';

test.each([
  ['https://api.openai.com/v1', 'inherited'],
  ['https://proxy.example/v1', 'inherited'],
  ['http://localhost:11434/v1', 'inherited'],
  ['http://[::1]:8080', 'inherited'],
  ['https://other.example/v1', undefined],
  ['https://api.openai.com.example/v1', undefined],
  ['http://127.0.0.1.example/v1', undefined],
  ['http://api.openai.com/v1', undefined],
  [undefined, undefined],
])("the environment's key for %s is %s, and a saved one always serves", (baseUrl, key) => {
  const env = { OPENAI_API_KEY: ' inherited\n', OPENAI_BASE_URL: 'https://proxy.example/openai' };
  const settings = { observer: { baseUrl } };
  expect(apiKey({ keys: {}, env, settings }, 'openai')).toBe(key);
  expect(apiKey({ keys: { openai: 'saved' }, env, settings }, 'openai')).toBe('saved');
});
