import fc from 'fast-check';
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { testWorker, type TestWorker } from '../../e2e/support/test-worker.ts';
import { sharedJson } from './kit/json-entries.ts';

const AGENTS = ['codex', 'gemini', 'opencode', 'copilot', 'cursor'];
const TOKEN = 'dummy-token';
const MINE = { hooks: [{ type: 'command', command: `echo \u00e9 ${TOKEN}` }] };
const SERVERS = { mcpServers: { mine: { command: 'mine', env: { KEY: TOKEN } } } };
const TOML = `# Mine\nmodel = "gpt"\n\n[mcp_servers.mine]\ncommand = "${TOKEN}" # why`;

const USERS_FILES: Record<string, Record<string, string>> = {
  'no settings': {},
  'blank settings': {
    '.codex/hooks.json': '',
    '.codex/config.toml': '',
    '.copilot/mcp-config.json': '\n',
    '.cursor/mcp.json': '{}',
  },
  'empty sections': {
    '.codex/hooks.json': '{"hooks":{"Stop":[]}}',
    '.cursor/hooks.json': '{\n  "version": 1,\n  "hooks": {}\n}\n',
  },
  'settings of their own': {
    '.codex/hooks.json': JSON.stringify({ hooks: { Stop: [MINE] } }, null, 4).replace('\u00e9', '\\u00e9'),
    '.codex/config.toml': TOML,
    '.gemini/extensions/mine/gemini-extension.json': '{}',
    '.config/opencode/plugins/mine.js': '',
    '.copilot/mcp-config.json': JSON.stringify(SERVERS),
    '.cursor/hooks.json': '{ "version": 1.0, "hooks": { "stop": [{ "command": "mine" }] } }',
    '.cursor/mcp.json': '{\n  // Mine\n  "mcpServers": {\n    "mine": {}, // why\n  },\n}',
  },
  'settings saved on Windows': {
    '.codex/hooks.json': `\ufeff${JSON.stringify({ hooks: { Stop: [MINE] } }, null, '\t')}\n`.replaceAll('\n', '\r\n'),
    '.codex/config.toml': `\ufeff${TOML}\n\n`.replaceAll('\n', '\r\n'),
  },
  'a server of their own called cairn': {
    '.codex/config.toml': '[mcp_servers.cairn]\ncommand = "cairn"\nargs = ["mcp"]\n',
    '.cursor/mcp.json': '{"mcpServers":{"cairn":{"command":"cairn"}}}',
  },
};

/** Every file and folder of the user's, with each file's text. */
function homeOf({ sandbox: { home } }: TestWorker): Record<string, string> {
  const paths = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/^\.(?:cairn|claude)/.test(path),
  );
  return Object.fromEntries(
    paths.map((path) => [path, statSync(join(home, path)).isFile() ? readFileSync(join(home, path), 'utf8') : '/']),
  );
}

const stateOf = async ({ ask }: TestWorker, name: string) =>
  (await ask('plugin.status')).agents.find((agent) => agent.name === name);

test.for(Object.entries(USERS_FILES))(
  'connecting twice and disconnecting twice leaves %s as they were',
  async ([, files]) => {
    const machine = await testWorker();
    const { ask, sandbox } = machine;
    for (const [path, text] of Object.entries(files)) sandbox.write(path, text);
    const before = homeOf(machine);
    for (const agent of AGENTS) {
      expect(await ask('plugin.connect', { agent })).toMatchObject({ connected: true });
      const connected = homeOf(machine);
      expect(connected).not.toEqual(before);
      await ask('plugin.connect', { agent });
      expect(homeOf(machine)).toEqual(connected);
      expect(filesHolding(sandbox.data, TOKEN)).toEqual([]);
      for (let times = 0; times < 2; times++)
        expect(await ask('plugin.disconnect', { agent })).toMatchObject({ connected: false });
      expect(homeOf(machine)).toEqual(before);
    }
  },
);

test('what Codex and the user add meanwhile stays, and so do a link and its file’s mode', async () => {
  const machine = await testWorker();
  const { ask, sandbox } = machine;
  const config = sandbox.write('dotfiles/codex.toml', `${TOML}\n`);
  chmodSync(config, 0o640);
  mkdirSync(join(sandbox.home, '.codex'));
  symlinkSync(config, join(sandbox.home, '.codex/config.toml'));
  await ask('plugin.connect', { agent: 'codex' });
  expect(await stateOf(machine, 'codex')).toMatchObject({ state: 'awaiting-approval' });

  const added = '\n# Trusted\n[projects."/work"]\ntrust_level = "trusted"\n';
  appendFileSync(config, `\n[mcp_servers.cairn.tools.remember]\napproval_mode = "approve"\n${added}`);
  const { hooks } = JSON.parse(homeOf(machine)[join('.codex', 'hooks.json')]!) as { hooks: Record<string, object[]> };
  hooks.Stop!.push(MINE);
  const file = sandbox.write('.codex/hooks.json', JSON.stringify({ hooks }, null, 2));
  await ask('plugin.disconnect', { agent: 'codex' });
  expect(readFileSync(config, 'utf8')).toBe(`${TOML}\n${added}`);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ hooks: { Stop: [MINE] } });
  expect(lstatSync(join(sandbox.home, '.codex/config.toml')).isSymbolicLink()).toBe(true);
  if (process.platform !== 'win32') expect(statSync(config).mode & 0o777).toBe(0o640);
});

test('the entries of another data folder are replaced where they stand', async () => {
  const machine = await testWorker();
  const old = { hooks: [{ type: 'command', command: 'sh /old/agents/cairn-hook.sh event codex' }] };
  const hooks = machine.sandbox.write('.codex/hooks.json', JSON.stringify({ hooks: { Stop: [old, MINE] } }));
  const config = machine.sandbox.write(
    '.codex/config.toml',
    '[mcp_servers.cairn]\nargs = ["/old/agents/cairn-mcp.sh"]\n',
  );
  await machine.ask('plugin.connect', { agent: 'codex' });
  const ours = expect.stringContaining('.cairn');
  expect(JSON.parse(readFileSync(hooks, 'utf8')).hooks.Stop).toMatchObject([{ hooks: [{ command: ours }] }, MINE]);
  expect(parseToml(readFileSync(config, 'utf8'))).toMatchObject({ mcp_servers: { cairn: { args: [ours] } } });
});

test.for([
  ['codex', '.codex/config.toml', `key = "${TOKEN}`, 'line 1 is not valid TOML'],
  ['codex', '.codex/config.toml', 'mcp_servers = { mine = {} }', 'inline'],
  ['codex', '.codex/hooks.json', '{"hooks": {"Stop": {}}}', '"Stop" must be a list'],
  ['copilot', '.copilot/mcp-config.json', '{"mcpServers": ', 'line 1 is not valid JSON'],
  ['cursor', '.cursor/mcp.json', '[]', 'must be an object'],
  ['opencode', '.config/opencode/plugins/cairn.js', 'export const Mine = () => ({});', 'Rename it'],
] as const)('%s: a bad %s is named, and no file is changed', async ([agent, path, text, reason]) => {
  const machine = await testWorker();
  const file = machine.sandbox.write(path, text);
  const before = homeOf(machine);
  const refusal = String(await machine.ask('plugin.connect', { agent }).catch((error: unknown) => error));
  for (const part of [file, reason]) expect(refusal).toContain(part);
  expect(refusal).not.toContain(TOKEN);
  expect(homeOf(machine)).toEqual(before);
  expect(await stateOf(machine, agent)).toMatchObject({ state: 'unreadable' });
});

test('the doctor runs each connected agent’s hook, and notices entries that are gone', async () => {
  const { ask, sandbox } = await testWorker();
  sandbox.write('.codex/config.toml', '');
  for (const agent of ['gemini', 'opencode', 'copilot', 'cursor']) await ask('plugin.connect', { agent });
  rmSync(join(sandbox.home, '.gemini/extensions'), { recursive: true });
  const checks = Object.fromEntries((await ask('doctor')).map((check) => [check.name, check]));
  const unheard = { ok: true, detail: expect.stringContaining('Not heard from yet') };
  expect(checks).toMatchObject({
    'Gemini CLI': { ok: false, fix: 'Run `cairn connect gemini`.' },
    OpenCode: unheard,
    'Copilot CLI': unheard,
    Cursor: { ok: true, detail: expect.stringContaining('not yet run') },
    'Other agents': { ok: true, detail: expect.stringContaining('cairn connect codex') },
  });
  // Someone who does not use Claude Code is not told to connect it.
  expect(checks).not.toHaveProperty('Plugin');
});

test('entries added to any JSON leave the rest as it was, and taking them out gives back the same text', () => {
  const value = { command: 'cairn-hook.sh' };
  const part = sharedJson('', [
    { within: ['a', 'list'], value },
    { within: ['a'], key: 'own', value },
  ]);
  const others = fc.dictionary(fc.stringMatching(/^x[a-z]{0,3}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
  const inner = fc.record(
    { list: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 2 }), x: fc.nat() },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(others, fc.option(inner, { nil: undefined }), fc.constantFrom('', '  ', '\t'), (rest, a, indent) => {
      const text = JSON.stringify({ a, ...rest }, null, indent);
      const made = new Set<string>();
      const added = part.add(text, made);
      const expected = { ...rest, a: { ...a, list: [...(a?.list ?? []), value], own: value } };
      expect(JSON.parse(added)).toEqual(JSON.parse(JSON.stringify(expected)));
      expect(part.remove(added, made)).toBe(text);
    }),
    { seed: 20_270_104, numRuns: 300 },
  );
});
