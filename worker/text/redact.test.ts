import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactSecrets } from './redact.ts';

// Put together here so that secret scanners do not take this file for a leak.
const BODY = 'Zq8LmN3pR7sT1vW5xY9aB2cD4eF6gH0jK8lM';
const KEYS = [
  'sk-ant-api03-',
  'sk-proj-',
  'sk-',
  'sk_live_',
  'ghp_',
  'github_pat_',
  'glpat-',
  'xoxb-',
  'AIza',
  'npm_',
  'hf_',
].map((prefix) => prefix + BODY);

test.each([
  ...KEYS.map((key) => [`use ${key} now`, 'use [redacted] now']),
  [`AKIA${'Q7'.repeat(8)}`, '[redacted]'],
  [`jwt eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${BODY}.`, 'jwt [redacted].'],
  [`{"log":"line\\nghp_${BODY}"}`, '{"log":"line\\n[redacted]"}'],
  [`a\n-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----\nb`, 'a\n[redacted]\nb'],
  [`a -----BEGIN OPENSSH PRIVATE KEY-----\n${BODY}`, 'a [redacted]'],
  ['postgres://app:p@ss-w0rd@db:5432/shop', 'postgres://app:[redacted]@db:5432/shop'],
  ['redis://:hunter2@cache', 'redis://:[redacted]@cache'],
  [`Authorization: Bearer ${BODY}`, 'Authorization: Bearer [redacted]'],
  ['curl -s -u admin:hunter2 localhost', 'curl -s -u admin:[redacted] localhost'],
  ['DB_PASSWORD=hunter', 'DB_PASSWORD=[redacted]'],
  ['export AWS_SECRET_ACCESS_KEY=wJal/K7MDENG+bPx', 'export AWS_SECRET_ACCESS_KEY=[redacted]'],
  ['password: hunter', 'password: [redacted]'],
  ['"apiKey": "two words"', '"apiKey": "[redacted]"'],
  ['{\\"client_secret\\":\\"abc\\"}', '{\\"client_secret\\":\\"[redacted]\\"}'],
  ["const token = 'abc123';", "const token = '[redacted]';"],
  ['psql --password hunter2 shop', 'psql --password [redacted] shop'],
  ['connect(token=load(),secret=abc123 )', 'connect(token=load(),secret=[redacted] )'],
])('redacts %s', (text, redacted) => {
  expect(redactSecrets(text)).toBe(redacted);
});

test.each([
  'const token = await refreshToken(user);',
  'password: string;',
  'token: session.token,',
  'login({ password: newPassword })',
  'max_tokens: 4000',
  'if (token === other) return',
  'API_KEY=$API_KEY npm test',
  'secret: "${{ secrets.NAME }}"',
  'PWD=/home/dev/shop',
  'http://localhost:3000/@scope/name',
  'the task-runner-for-background-imports folder',
  'Basic authentication is enough',
  'SyntaxError: Unexpected token: punc',
])('leaves %s', (text) => {
  expect(redactSecrets(text)).toBe(text);
});

test('a key never survives, whatever stands around it', () => {
  const noise = fc
    .array(fc.constantFrom('token=', 'password: ', '"', "'", '://', '@', ' ', '\n', 'Bearer ', 'é', 'a'), {
      maxLength: 12,
    })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      noise,
      fc.constantFrom(' ', '=', '"', '\n', '('),
      fc.constantFrom(...KEYS),
      noise,
      (before, edge, key, after) => {
        expect(redactSecrets(before + edge + key + after)).not.toContain(BODY);
      },
    ),
    { seed: 2, numRuns: 2000 },
  );
});

// Quadratic work on these would run into the test's timeout.
test.each([
  'eyJaaaaaa',
  'eyJaaaaaa:-',
  'sk-',
  '://a:',
  'token=',
  'token="',
  'token=a(',
  'token=1&',
  'Bearer a',
  'curl -u ',
  '-----BEGIN ',
  'a',
  ' ',
])('gets through 4 MB of %s', (unit) => {
  expect(redactSecrets(`kept\n${unit.repeat(4_000_000 / unit.length)}`).slice(0, 4)).toBe('kept');
});

test.each([
  'POSTGRES_PASSWORD: mysecretCANARYpassword',
  'password=supercanarysecret',
  'password: canarymonkey',
  'db_password=correct.canary.battery',
  'password: Tr0ub4dor(3canary',
  'Authorization: Bearer canary',
  'Authorization: token canary',
  'send Bearer abcdefghijklmnopcanary',
  'api_key: abcdefghijcanary',
  'PASS=canary',
  'STRIPE_KEY="canary"',
  'mysql -u root -pcanary shop',
  'postgres://app:Ab3/canary@db/x',
])('hides the secret in %s', (text) => {
  expect(redactSecrets(text)).not.toMatch(/canary/i);
});

test.each(['sk-', 'sk-ant-', 'eyJ', 'ghp_', 'Bearer ', 'password=', 'A_KEY='])(
  'takes %s followed by 20 MB',
  (start) => {
    expect(redactSecrets(`kept ${start}${'A'.repeat(20_000_000)}.bbbbbb.c`).slice(0, 4)).toBe('kept');
  },
);
