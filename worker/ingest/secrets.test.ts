import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeCall, takePrompt } from '../../e2e/support/from-claude.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { callById } from '../conversations/calls.ts';

const origin = { sessionId: 's', cwd: '/work/shop', promptId: 'p1' };
const ENV = 'PORT=3000\nMAILER=CANARY\n';
const KEPT = 'PORT=3000\nMAILER=[redacted]\n';
const TOKEN = `ghp_${'CANARY7x'.repeat(5)}`;

// Each goes in as a transcript gives it: the call first, and then its result alone.
test.each<[tool: string, input: object, output: string, kept: object]>([
  ['Read', { file_path: '/work/shop/.env' }, ENV, { output: KEPT }],
  [
    'Read',
    { file_path: 'C:\\shop\\.env.local' },
    '     1→MAILER="CANARY a"\r\n',
    { output: '     1→MAILER="[redacted]"\r\n' },
  ],
  ['Read', { file_path: 'config/master.key' }, 'CANARY', { output: '[redacted]' }],
  ['Read', { file_path: 'secrets.yaml' }, 'mail:\n  relay: CANARY', { output: 'mail:\n  relay: [redacted]' }],
  ['Read', { file_path: '.env.example' }, 'MAILER=smtp', { output: 'MAILER=smtp' }],
  [
    'Grep',
    { pattern: 'MAILER', path: '.env' },
    '2:MAILER=CANARY',
    { input: { pattern: 'MAILER' }, output: '2:MAILER=[redacted]' },
  ],
  ['Write', { file_path: '.env', content: ENV }, '', { input: { file_path: '.env', content: KEPT } }],
  [
    'Edit',
    { file_path: '.env', old_string: 'CANARY', new_string: 'CANARY2' },
    '',
    { input: { new_string: '[redacted]' } },
  ],
  ['Edit', { file_path: 'env.ts', old_string: 'a', new_string: 'b' }, '', { input: { new_string: 'b' } }],
  ['Bash', { command: 'cd api && cat .env' }, ENV, { output: KEPT }],
  ['Bash', { command: 'cat .env; ls' }, `${ENV}src`, { output: `${KEPT}src` }],
  ['Bash', { command: 'echo $DB_PASSWORD' }, 'CANARY', { output: '[redacted]' }],
  ['Bash', { command: 'grep -n MAILER .env' }, '2:MAILER=CANARY', { output: '2:MAILER=[redacted]' }],
  ['Bash', { command: 'grep -rl "item.key" src --exclude .env' }, 'src/a.ts', { output: 'src/a.ts' }],
  ['Glob', { pattern: '*', path: 'src/secrets/providers' }, 'a.ts', { output: 'a.ts' }],
  ['Read', { file_path: '.ENV' }, '\uFEFFMAILER=CANARY', { output: '\uFEFFMAILER=[redacted]' }],
  [
    'Edit',
    { file_path: '.netrc', new_string: 'password CANARY' },
    '',
    { input: { new_string: 'password [redacted]' } },
  ],
  ['Bash', { command: 'ls .env src' }, '.env\nsrc', { output: '.env\nsrc' }],
  ['Bash', { command: 'grep -rl process.env src' }, 'src/a.ts', { output: 'src/a.ts' }],
  [
    'mcp__k8s__run',
    { env: [{ name: 'DB_PASSWORD', value: 'CANARY' }], args: ['--token', 'CANARY', 'up'] },
    '',
    { input: { args: ['--token', '[redacted]', 'up'] } },
  ],
  [
    'mcp__web__fetch',
    { credentials: 'include', max_tokens: 40 },
    '',
    { input: { credentials: 'include', max_tokens: 40 } },
  ],
])('%s of %j', async (tool, input, output, kept) => {
  const { core, sandbox } = await testCore();
  const call = { ...origin, toolUseId: 'call' };
  takeCall(core, { ...call, use: { tool, input } });
  const ingested = takeCall(core, { ...call, result: { response: output, isError: false } });

  expect(callById(core.db, ingested.ok ? ingested.id : 0)).toMatchObject(kept);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('a secret is hidden wherever the cut of a long text falls', async () => {
  const { core, sandbox } = await testCore();
  for (let filler = 750; filler < 1230; filler += 3) {
    const [pad, secret] = ['. '.repeat(filler).slice(0, filler), ' password="a CANARY CANARY CANARY" '];
    const response = pad + secret + '. '.repeat(9000) + secret + pad;
    takeCall(core, {
      ...origin,
      toolUseId: `${filler}`,
      use: { tool: 'Read', input: {} },
      result: { response, isError: false },
    });
  }
  expect(filesHolding(sandbox.data, 'characters cut')).not.toEqual([]);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('a token in the name of a branch is not stored', async () => {
  const { core } = await testCore();
  takePrompt(core, { ...origin, branch: `fix/rotate-${TOKEN}`, text: 'Rotate it' });
  expect(core.db.values('SELECT branch FROM turns')).toEqual(['fix/rotate-[redacted]']);
});
