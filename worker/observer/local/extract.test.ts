import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memoryDraftSchema } from '../../contract/memory.ts';
import type { TurnMaterial } from '../task/types.ts';
import { extractLocally, noteLocally, summarizeLocally } from './index.ts';
import { call, edit, fails, passes, turn } from '../../../e2e/support/turns.ts';

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const FAILED_TEST = 'Exit code 1\n FAIL cart.test.ts\nAssertionError: expected NaN to be 0\nTests 1 failed';
const FIX = edit('src/cart.ts', 'return sum / count;', 'return count ? sum / count : 0;');

const index = (material: TurnMaterial) => extractLocally(material).map(({ type, title }) => `${type}: ${title}`);

describe('changes', () => {
  test('a fix names the request, the cause, the command, its error and the diff', () => {
    const reply = "Perfect! I've successfully fixed the average of an empty cart. It divided by zero.";
    expect(
      extractLocally(
        turn('Hey, can you fix the cart?', [fails('npm test', FAILED_TEST), FIX, passes('npm test')], reply),
      ),
    ).toEqual([
      {
        type: 'bugfix',
        title: 'Fixed the average of an empty cart (cart.ts)',
        narrative: "I've fixed the average of an empty cart. It divided by zero.\n\nAsked: Fix the cart.",
        facts: [
          '`npm test` failed with "AssertionError: expected NaN to be 0". It passed after changing cart.ts.',
          'src/cart.ts: `return sum / count;` → `return count ? sum / count : 0;`',
          'Passed: `npm test`',
        ],
        concepts: ['cart'],
        files: ['src/cart.ts'],
      },
    ]);
  });

  test('a patch is told file by file', () => {
    const patch =
      '*** Begin Patch\n*** Add File: tax.py\n+def vat(net):\n+    return net\n*** Update File: app.py\n@@\n-RATE = 19\n+RATE = 20\n*** End Patch';
    expect(extractLocally(turn('Add VAT to prices', [call('Edit', { patch })]))[0]?.facts).toEqual([
      'tax.py: written, defines vat',
      'app.py: `RATE = 19` → `RATE = 20`',
    ]);
  });

  test('an edit made through the shell counts', () => {
    const calls = [
      fails('npm test', FAILED_TEST),
      passes("sed -i 's/a/b/' src/cart.ts && git diff"),
      passes('npm test'),
    ];
    expect(extractLocally(turn('Fix the cart total', calls))).toMatchObject([
      { type: 'bugfix', files: ['src/cart.ts'] },
    ]);
  });

  test('a guess that the turn disproved, and the edit made for it, are no facts', () => {
    const calls = [edit('src/cache.ts', 'ttl = 60', 'ttl = 0'), edit('src/cache.ts', 'ttl = 0', 'ttl = 60'), FIX];
    const reply = 'At first I suspected the cache, but the real cause was a division by zero.';
    const material = turn('Fix the NaN total. I think the cache is stale.', calls, reply);
    const written = JSON.stringify([extractLocally(material), summarizeLocally(material)]);
    expect(written).toContain('The real cause was a division by zero.');
    expect(written).not.toMatch(/cache/i);
  });

  test('a turn that only finds a cause is a discovery, unless it is unsure', () => {
    const asking = (reply: string) => index(turn('Why does the login fail?', [], reply));
    expect(asking('The cause is that the cookie expires before the token.')).toEqual([
      'discovery: The cookie expires before the token',
    ]);
    expect(asking('It is probably because the cookie expires.')).toEqual([]);
  });

  test.each([
    [
      'Behebe den Absturz im Warenkorb.',
      'Der Absturz ist behoben.',
      'bugfix: Behebe den Absturz im Warenkorb (cart.ts)',
    ],
    ['修复购物车为空时的崩溃。', '已修复。原因是除以零。', 'bugfix: 修复购物车为空时的崩溃 (cart.ts)'],
    ['добавь скидки в корзину', 'Готово.', 'feature: Добавь скидки в корзину (cart.ts)'],
    ['yes please', 'Done.', 'change: Changed cart.ts'],
  ])('%s', (prompt, reply, line) => {
    expect(index(turn(prompt, [FIX], reply))).toEqual([line]);
  });
});

describe('failures', () => {
  test.each([
    [
      [fails('npm test', 'npm error Missing script: "test"'), passes('npx vitest run')],
      '`npm test` fails; `npx vitest run` works',
    ],
    [
      [fails('python app.py', 'python: command not found'), passes('ls'), passes('python3 app.py')],
      '`python app.py` fails; `python3 app.py` works',
    ],
    [
      [
        fails('cd api && npm test 2>&1 | tail', 'Error: connect ECONNREFUSED'),
        passes('docker compose up -d'),
        passes('npm test'),
      ],
      '`npm test` fails until `docker compose up -d` is run',
    ],
    [
      [fails('git push', 'error: failed to push some refs'), passes('git pull -r && git push')],
      '`git push` fails; `git pull -r && git push` works',
    ],
    [[fails('./start.sh', 'Error: port in use'), passes('./serve.sh')], '`./start.sh` fails; `./serve.sh` works'],
  ])('what worked instead is a gotcha: %#', (calls, title) => {
    expect(index(turn('Run it', calls))).toEqual([`gotcha: ${title}`]);
  });

  test('a failure that a pipe hides is seen, and matched with a fix in a later batch', () => {
    const earlierCalls = [passes('npx tsc | head', "src/cart.ts(3,1): error TS2304: Cannot find name 'count'.")];
    const [, lesson] = extractLocally({ ...turn('Add coupons to the cart', [FIX, passes('npx tsc')]), earlierCalls });
    expect(lesson).toMatchObject({
      type: 'bugfix',
      files: ['src/cart.ts'],
      narrative: expect.stringContaining('TS2304'),
    });
  });

  test("another test's success is no fix", () => {
    const material = turn('Look at the cart tests', [
      fails('npx vitest cart', FAILED_TEST),
      FIX,
      passes('npx vitest tax'),
    ]);
    expect(JSON.stringify(extractLocally(material))).not.toContain('worked');
    expect(summarizeLocally(material)).toMatchObject({ nextSteps: '`npx vitest cart` failed when it was last run.' });
  });

  test.each([
    [
      'reads',
      [call('Read', { file_path: 'a.ts' }, 'Error: text'), { ...call('Grep', { pattern: 'x' }), subagent: true }],
    ],
    ['a rejected call', [fails('npm test', REJECTED), passes('npx vitest')]],
    ['a failed grep', [fails('grep -r coupon src', 'Exit code 1'), passes('grep -ri coupon src')]],
    ['a failed edit', [{ ...FIX, isError: true }]],
    ['a retry', [fails('npm test', 'Error: timed out'), passes('npm test')]],
    ['a script for the occasion', [fails('python -c "import a"', 'ImportError: a'), passes('python -c "import b"')]],
    ['a scratch file', [call('Write', { file_path: '/tmp/try.js', content: 'x' })]],
    [
      'a file that was removed again',
      [call('Write', { file_path: 'try.js', content: 'x' }), passes('node try.js && rm try.js')],
    ],
  ])('nothing comes of %s', (_, calls) => {
    expect(index(turn('Have a look around the shop', calls))).toEqual([]);
  });
});

describe('rules and decisions', () => {
  test.each([
    ['Never commit straight to main.', 'preference: Never commit straight to main'],
    ['ok, and please always run the linter first', 'preference: Always run the linter first'],
    ["No, don't mock the database in tests.", "preference: Don't mock the database in tests"],
    ['From now on, write commit messages in German.', 'preference: From now on, write commit messages in German'],
    ["No that's wrong, prices are in cents, not euros", 'preference: Prices are in cents, not euros'],
    ['Verwende immer Tabs statt Leerzeichen.', 'preference: Verwende immer Tabs statt Leerzeichen'],
    ['以后都用中文写注释。', 'preference: 以后都用中文写注释'],
    ["Let's use Postgres for orders because we need joins.", 'decision: Use Postgres for orders because we need joins'],
    ['We decided to keep prices in cents.', 'decision: We decided to keep prices in cents'],
  ])('%s', (prompt, line) => {
    expect(index(turn(prompt))).toEqual([line]);
  });

  test.each([
    'The build always fails on CI.',
    'Never mind, carry on with the cart.',
    "Don't commit the cart yet.",
    "I don't know why the cart is slow.",
    'Should we always use Postgres?',
    'Use grep to find the callers.',
    'Use a map here.',
    'Replace it with something shorter.',
    'What is this?\n```\n// Never call this twice\n```\n> Always read the manual',
  ])('no rule in: %s', (prompt) => {
    expect(index(turn(prompt))).toEqual([]);
  });

  test('the reason for turning a call down is a correction', () => {
    const rejected = fails('npm install', `${REJECTED} To tell you how to proceed, the user said:\nuse pnpm`);
    expect(index(turn('Set it up', [rejected, passes('pnpm install')]))).toEqual([
      'preference: Use pnpm, not npm install',
    ]);
  });

  test("the user's answer and the agent's reasoned choice are decisions", () => {
    const answered = call('AskUserQuestion', {}, 'User has answered your questions: "Which queue?"="SQS". Continue.');
    expect(
      index(
        turn('Plan the mailer', [answered], 'I chose polling over webhooks because the host has no public address.'),
      ),
    ).toEqual([
      'decision: Which queue? SQS',
      'decision: Chose polling over webhooks because the host has no public address',
    ]);
  });

  test('a rule in a prompt that another batch answers for is not stated twice', () => {
    expect(index({ ...turn(''), prompts: [], otherPrompts: ['Never commit straight to main.'] })).toEqual([]);
  });
});

describe('summaries', () => {
  test("next steps are the open todos and the reply's own", () => {
    const todos = [
      { content: 'Guard the division', status: 'completed' },
      { content: 'Cover coupons', status: 'pending' },
    ];
    const calls = [
      FIX,
      call('TodoWrite', { todos }),
      call('TaskCreate', { subject: 'Update the docs' }, 'Task #1 created'),
      call('TaskCreate', { subject: 'Tell support' }, 'Task #2 created'),
      call('TaskUpdate', { taskId: '1', status: 'completed' }),
    ];
    const reply =
      'Empty carts now total 0. Refunds still need the same guard.\n\n## Next steps\n1. Deploy\n\nLet me know!';
    expect(summarizeLocally(turn('Fix the total of an empty cart', calls, reply))).toMatchObject({
      request: 'Fix the total of an empty cart',
      completed: 'Empty carts now total 0.\nChanged src/cart.ts.',
      nextSteps: 'Cover coupons\nTell support\nRefunds still need the same guard.\nDeploy',
    });
  });

  test('a commit is named', () => {
    const commit = passes(
      'git add -A && git commit -m "Guard the average"',
      '[main 1a2b3c4] Guard the average\n 1 file changed',
    );
    expect(summarizeLocally(turn('Commit the cart work', [commit], 'It is in.'))).toMatchObject({
      completed: 'It is in.\nCommitted 1a2b3c4: Guard the average',
    });
  });

  test('a request that means nothing alone is named by its outcome', () => {
    expect(summarizeLocally(turn('yes, go ahead', [FIX], 'I guarded the division in average().'))).toMatchObject({
      request: 'Guarded the division in average()',
    });
  });

  test.each([
    turn('hi', [], 'Hello! How can I help you today?'),
    turn('thanks!', [], "You're welcome! Let me know if you need more."),
    turn('Use library A', [], "Understood, I'll use library A."),
    turn('Install the packages', [fails('npm ci', REJECTED)], ''),
  ])('a turn that says nothing is skipped: $prompts', (material) => {
    expect(summarizeLocally(material).skipped).toBe(true);
  });
});

test.each([
  ['CLAUDE.md', '## Style\n\n- Use tabs\n- No default exports', ['preference: Style: Use tabs; No default exports']],
  ['CLAUDE.md', '## Commands\n\n```sh\nnpm test\n```', ['preference: Commands']],
  ['CLAUDE.md', '# CLAUDE.md\n\nThis file provides guidance to Claude Code (claude.ai/code).', []],
  [
    'ops.md',
    '## Known issues\n\nThe login test is flaky. Run it twice.',
    ['gotcha: Known issues: The login test is flaky'],
  ],
  ['ops.txt', 'Die Datenbank läuft auf Port 5433.', ['discovery: Die Datenbank läuft auf Port 5433']],
])('a note is typed and titled by its file, headings and first words: %#', (path, text, lines) => {
  expect(noteLocally({ path, text }).map(({ type, title }) => `${type}: ${title}`)).toEqual(lines);
});

function expectSound(text: string): void {
  const calls = [
    fails(text, text),
    fails('npm test', text),
    edit('a.ts', text, `${text}!`),
    call('Write', { file_path: text, content: text }),
    passes('npm test'),
    fails('x', `reason for the rejection: ${text}`),
  ];
  for (const material of [turn(text, calls, text), turn(text, [], text)]) {
    const summary = summarizeLocally(material);
    if (!summary.skipped) expect(summary.request && summary.completed).toBeTruthy();
    for (const found of [...extractLocally(material), ...noteLocally({ path: 'a.md', text })]) {
      expect(memoryDraftSchema.safeParse(found).error).toBeUndefined();
      expect([found.title, found.narrative, ...found.facts].join('').isWellFormed()).toBe(true);
    }
  }
}

test('any text gives valid memories', () => {
  const piece = fc.constantFrom(
    ...'use |always |why |because |😀|𠮷|。|. |: |`|**|\n|# |- |```|...|a|Fixed |?|---|ok'.split('|'),
  );
  const text = fc.array(fc.tuple(piece, fc.constantFrom(1, 1, 1, 150)), { maxLength: 12 });
  fc.assert(
    fc.property(text, (pieces) => expectSound(pieces.map(([each, times]) => each.repeat(times)).join(''))),
    { seed: 1, numRuns: 300 },
  );
});

// Any of these would outlast the test's deadline if a pattern were quadratic in its input.
test.each([
  ' ',
  '\n',
  'a',
  '. ',
  '`. ',
  '[',
  '"',
  "a'",
  'ok ',
  ', i ',
  'use a, ',
  '| ',
  'error ',
  '1',
  '原因',
  '- a\n',
])('a megabyte of %j', (piece) => expectSound(`x${piece.repeat(1_000_000 / piece.length)}x`));
