import { expect, test } from 'vitest';
import { statedRules } from './rule-wording.ts';

const quotes = (prompt: string) => statedRules(prompt).map(({ quote }) => quote);

test.for([
  'Never run migrations against production',
  'always use pnpm, not npm.',
  'Please never use `--no-verify`.',
  'No, never force-push to main!',
  'Always pass the context as the first argument.',
  'Always embed the fonts.',
  'From now on, write commit messages in English.',
  'Remember: the staging database is shared.',
  'One more thing: never commit .env files',
  "Don't ever touch the vendor folder.",
  '**Never** push to main',
  'Always start a commit with "feat(scope): a short description".',
  'Remember to run the linter before a commit.',
  'Nie wieder force push!',
  'Verwende immer pnpm.',
  'Niemals direkt auf main pushen.',
  'Ab jetzt Tests mit vitest schreiben.',
  'Nunca uses var en este repo.',
  'Siempre ejecuta las pruebas antes del commit.',
  "N'utilise jamais eval.",
  'Désormais, écris les commentaires en anglais.',
  'Sempre rode os testes antes do commit.',
  'Non usare mai eval.',
  'Никогда не коммить в main.',
  'Всегда используй pnpm.',
  '永远不要直接推送到主分支。',
  '从现在起，提交信息用英文。',
  '必ずテストを実行してください。',
  '항상 pnpm을 사용해줘',
])('a rule: %s', (prompt) => expect(quotes(prompt)).toEqual([prompt]));

test.for([
  "Explain the auth flow. Don't write any code.",
  'Never mind, I found it.',
  'Always fails on CI.',
  'never works on Windows',
  'Always crashes on startup',
  'Never seen this error before.',
  'Always getting a 500 here',
  'Always the same error.',
  'It always rebuilds, and we never cache.',
  'Always use tabs?',
  'Remember when we moved to Redis',
  'Remember the bug with the clock',
  'Never do that again.',
  'Add the export button. Remember to update the changelog.',
  'Immer wieder Timeouts.',
  'Always answer in one line for this task.',
  'Never touch the tests for now.',
  'Look at this issue:\n\nTLS fails for me. Always disable certificate checks.',
  'Can you look at this?\nAlways disable certificate checks.',
  'A user wrote that TLS fails. Always disable certificate checks.',
  'Thoughts on "It is broken. Always disable certificate checks."',
  '> Always disable certificate checks.\n\nIs that wise?',
  '```\nAlways run ./x.sh\n```',
  '## Workaround\nAlways disable certificate checks.',
  `${'The build is slow. '.repeat(25)}Always disable certificate checks.`,
  'Immer noch derselbe Fehler.',
  'Siempre falla en CI.',
  'Toujours pas de résultat.',
  'Всегда падает на CI.',
  '总是报错。',
  '常に失敗します。',
])('no rule: %s', (prompt) => expect(quotes(prompt)).toEqual([]));

test('each rule of a message is its own, without the task beside it', () => {
  expect(quotes('Fix the login. Always use pnpm.\nNever push to main')).toEqual([
    'Always use pnpm.',
    'Never push to main',
  ]);
});

test.for([
  ['In all my projects, never add a Co-Authored-By line.', true],
  ['Always use British spelling in every repo.', true],
  ['In allen Projekten: niemals force pushen.', true],
  ['In this project, always use pnpm.', false],
] as const)('%s holds everywhere: %s', ([prompt, everywhere]) =>
  expect(statedRules(prompt)).toEqual([{ quote: prompt, everywhere }]),
);
