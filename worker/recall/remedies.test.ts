import { expect, test } from 'vitest';
import { testRecall } from '../../e2e/support/test-recall.ts';

const MISSING = "Error: Cannot find module 'pg-native'";
const LATER = { session_id: 's2' };

test.for<[string, string, [string, string?][]]>([
  ['a flag that skips the check', 'git commit -m x', [['git commit --no-verify -m x']]],
  ['a variable that skips it', 'git commit -m x', [['export HUSKY=0'], ['git commit -m x']]],
  ['a setting that skips it', 'git commit -m x', [['git config core.hooksPath /dev/null'], ['git commit -m x']]],
  ['the next command', './deploy.sh', [['docker ps']]],
  ['a look between two runs', './deploy.sh', [['docker ps'], ['./deploy.sh']]],
  ['another command', 'npm test', [['npm rebuild'], ['npm test -- one.test.ts']]],
  ['a run whose pipe hides the same failure', 'npm start', [['npm rebuild'], ['npm start | tail', MISSING]]],
])('%s is no remedy', async ([, line, after]) => {
  const { work, command, start } = await testRecall();
  await work({
    prompt: 'Ship the driver',
    calls: [[line, `Exit code 1\n${MISSING}`], ...after],
    reply: 'I shipped it with --no-verify.',
  });
  expect(await command(line, `Exit code 1\n${MISSING}`, LATER)).toBe('');
  expect(await start({ session_id: 's3' })).not.toMatch(/no-verify|HUSKY|hooksPath|docker/);
});

test('an error is known again whatever the exit code, and its mend may come a turn later', async () => {
  const { work, hook } = await testRecall();
  const piped = './itest.sh 2>&1 | tail -5';
  await work({ prompt: 'Run the integration tests', calls: [[piped, `starting\n${MISSING}`]], reply: 'They fail.' });
  await work({ prompt: 'Mend them', calls: [{ edit: 'setup.js', to: 'require("pg")' }, [piped, 'ok']] });
  const run = (command: string) =>
    hook('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command },
      tool_response: { stdout: MISSING, stderr: '' },
      ...LATER,
    });
  expect(await run('cat old.log')).toBe('');
  expect(await run(piped)).toContain('and passed after changing setup.js (now `require("pg")`)');
});

test.for([
  '[lint] ERROR task failed',
  'Error: Process completed with exit code 1.',
  'npm ERR! Test failed. See above for more details.',
  'FAIL\texample.com/shop/cart\t0.3s',
  'make: *** [Makefile:12: all] Error 2',
])('a line as general as %s recalls nothing', async (line) => {
  const { work, command } = await testRecall();
  await work({
    prompt: 'Get it green',
    calls: [['just verify', `Exit code 1\n${line}`], { edit: 'a.go' }, ['just verify']],
  });
  expect(await command('just verify', `Exit code 1\n${line}`, LATER)).toBe('');
});

test('the usual checks are counted across conversations, never from one run', async () => {
  const { work, start } = await testRecall();
  const usual = 'cd /elsewhere && mise run fmt && mise run lint 2>&1 | tail -3';
  await work({
    prompt: 'Tidy the cart',
    calls: [[usual], [usual], ['go test ./cart'], ['uv run pytest cart.py'], ['git push']],
  });
  expect(await start(LATER)).not.toContain('usual checks');
  await work(
    {
      prompt: 'Tidy the tax',
      calls: [[usual], ['go vet ./...', 'Exit code 1'], ['uv run pytest -x tax.py'], ['git push']],
    },
    LATER,
  );
  expect(await start({ session_id: 's3' })).toContain(
    '- `mise run fmt` (2), `mise run lint` (2), `uv run pytest …` (2): each',
  );
});

test("a file's fix is given when it is read, but not each turn that brushed a busy file", async () => {
  const { work, read, hook } = await testRecall();
  await work({
    prompt: 'Totals are a cent off',
    calls: [{ edit: 'tax.ts' }],
    reply: 'Fixed it: do not round per line.',
  });
  for (const name of ['cart', 'login', 'search'])
    await work({ prompt: `Register the ${name} route`, calls: [{ edit: 'routes.ts' }] });
  await hook('SessionEnd');
  expect(await read('tax.ts', LATER)).toContain('do not round per line');
  expect(await read('routes.ts', LATER)).toBe('');
});
