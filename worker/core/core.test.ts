import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { testCore, testSandbox } from '../../e2e/support/test-core.ts';
import { readSettings, writeSettings } from './settings.ts';
import { oneLine, trim } from '../text/text.ts';

test('settings read the same with a BOM, CRLF and other letter case', async () => {
  const sandbox = await testSandbox();
  const clean = readSettings(sandbox.write('a.json', '{"observer":{"kind":"claude"}}'));
  expect(readSettings(sandbox.write('b.json', '\ufeff\r\n{\r\n"observer": {"kind": "Claude"}\r\n}\r\n\r\n'))).toEqual(
    clean,
  );
});

test.each([
  ['{"port": "x"}', 'port'],
  ['{"excludeProjects": []}', 'excludeProjects'],
  ['{"port": 1,', 'JSON'],
])('the settings %s are refused by cause, and not replaced', async (text, cause) => {
  const path = (await testSandbox()).write('settings.json', text);
  expect(() => readSettings(path)).toThrow(cause);
  expect(() => writeSettings(path, { port: 1 })).toThrow(cause);
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('a change keeps the other keys, null restores a default, and a bad value changes nothing', async () => {
  const path = (await testSandbox()).write('settings.json', '{"port":1,"observer":{"kind":"openai","model":"m"}}');
  writeSettings(path, { observer: { model: null, auth: 'claude-code' } });
  expect(() => writeSettings(path, { budget: { dailyTokens: -1 } })).toThrow('budget.dailyTokens');
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({
    port: 1,
    observer: { kind: 'openai', auth: 'claude-code' },
  });
});

test("logs rotate, and leave out an error's message", async () => {
  const { core } = await testCore();
  core.log.bug(new SyntaxError('Unexpected\n"CANARY"'));
  expect(filesHolding(core.paths.logs, 'SyntaxError')).toHaveLength(1);
  expect(filesHolding(core.paths.logs, 'CANARY')).toEqual([]);
  for (let line = 0; line < 20; line++) core.log.info('x'.repeat(1_000_000));
  expect(readdirSync(core.paths.logs).sort()).toEqual(['cairn.1.log', 'cairn.log']);
});

test('cutting never splits a character', () => {
  for (let length = 5; length < 12; length++) {
    expect(trim('😀'.repeat(20), length).isWellFormed()).toBe(true);
    expect(oneLine('😀'.repeat(20), length).isWellFormed()).toBe(true);
  }
});
