import fc from 'fast-check';
import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { SHAPE_SETS, tryShapes } from '../../e2e/support/secret-shapes.ts';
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

const HEX = '9f86d081884c7d659a2feaa0c55ad015';

// Exactly what stands between « and » is to go.
test.each([
  ...KEYS.map((key) => `use «${key}» now`),
  `«AKIA${'Q7'.repeat(8)}»`,
  `password=«${'hunter'.repeat(100)}» next`,
  'DB_PASSWORD_PROD=«x»',
  'DB_PASSWORD_EU=«hunter»',
  "const apiKey: string = '«x»'",
  '- name: DB_PASSWORD\n  value: «x»',
  '- name: DB_PASSWORD\n  value: "«hunter two»"',
  '   12→  - name: API_TOKEN\n   13→    value: «f00dfeed»',
  '{"name": "DB_PASSWORD", "value": "«hunter»"}',
  '{\n  "ParameterKey": "DBPassword",\n  "ParameterValue": "«hunter»"\n}',
  '<add key="SmtpPassword" value="«hunter»" />',
  '<property name="password"><value>«hunter2»</value></property>',
  '<key>APIKey</key>\n<string>«abc123def»</string>',
  '<password>«hunter»</password>',
  '<string name="maps_api_key">«abc123def»</string>',
  'variable "db_password" {\n  type = string\n  default = "«hunter»"\n}',
  'docker login -u ann -p «x» registry.local',
  "docker login \\\n  -u ann \\\n  -p '«a b»'",
  'echo "«hunter»" | docker login -u ann --password-stdin',
  'echo «hunter» | sudo -S apt update',
  'Cookie: theme=dark; sessionid=«x»',
  'Set-Cookie: sid=«s%3Aabc.def»; Path=/; HttpOnly',
  'curl -b "session=«abc»" localhost',
  'git clone https://«x»@host/repo.git',
  'postgres://app:«p@ss-w0rd»@db:5432/shop',
  'postgres://app:«Ab3/canary»@db/x',
  'redis://:«hunter2»@cache',
  'app:«hunter»@tcp(db:3306)/shop',
  'Server=db;User Id=sa;Password=«hunter»;Encrypt=true',
  'Driver={x};Uid=sa;Pwd=«hunter»;',
  'jdbc:mysql://db/shop?user=app&password=«hunter»&ssl=true',
  'host=db user=app password=«hunter» dbname=shop',
  'sqlplus scott/«tiger»@orcl',
  "CREATE ROLE app LOGIN PASSWORD '«x»';",
  "alter user app with password '«hunter»';",
  "CREATE USER 'app'@'%' IDENTIFIED BY '«hunter»';",
  "CREATE LOGIN app WITH PASSWORD = N'«hunter»';",
  "INSERT INTO users (email, password, age) VALUES ('a@b.c', '«hunter»', 3), ('d@e.f', '«gatherer»', 4);",
  'machine api.example.com login ann password «x»',
  'machine api.example.com\n  login ann\n  password «hunter»\n',
  'db.local:5432:shop:app:«hunter»',
  `ann:$apr1$«abcdefgh$${BODY}»`,
  'name,password,role\nann,«hunter»,admin\nbob,«gatherer»,user',
  '| User | Password |\n|---|---|\n| ann | «hunter» |',
  '| password | «hunter22» |',
  '**Password:** «hunter22»',
  'password: «hunter»',
  'password = «hunter»',
  'password: «correct horse battery staple»',
  'password: >-\n  «hunter22»\nuser: ann',
  'password: «Tr0ub4dor(3canary»',
  'db_password=«correct.canary.battery»',
  'spring.datasource.password=«hunter»',
  'POSTGRES_PASSWORD: «mysecretCANARYpassword»',
  'password=«supercanarysecret»',
  'api_key: «abcdefghijcanary»',
  'PASS=«canary»',
  'STRIPE_KEY="«canary»"',
  "SECRET_KEY = '«my-super-secret-key»'",
  'SECRET_KEY = "«django-insecure-a$b(c)*d#e=f^1»"',
  'export AWS_SECRET_ACCESS_KEY=«wJal/K7MDENG+bPx»',
  'ADMIN_PASSWORD=«$uperS3cret!»',
  'password: «!Hunter2»',
  'password: «{noop}hunter2»',
  '$env:DB_PASSWORD = "«hunter»"',
  'set -x DB_PASSWORD «hunter»',
  'ENV DB_PASSWORD «hunter»',
  '${DB_PASSWORD:-«hunter»}',
  "const secret = process.env.JWT_SECRET || '«hunter»';",
  'os.getenv("DB_PASSWORD", "«hunter»")',
  'os.environ["API_KEY"] = "«abc»"',
  "define('DB_PASSWORD', '«hunter»');",
  '#define WIFI_PASS "«hunter»"',
  'const char password[] = "«hunter»";',
  'const API_KEY: &str = "«abc»";',
  'var jwtKey = []byte("«hunter»")',
  'var password string = "«hunter»"',
  'let password = String::from("«hunter»");',
  'ds.setPassword("«hunter»");',
  "'password' => '«hunter»',",
  ':password "«hunter2»"',
  "if (password === '«hunter»') {",
  "await page.fill('#password', '«hunter»');",
  "await page.getByLabel('Password').fill('«hunter»');",
  'smtp.login("ann@example.com", "«hunter»")',
  'requests.get(url, auth=("ann", "«hunter»"))',
  'DriverManager.getConnection(url, "app", "«hunter»");',
  '"apiKey": "«two words»"',
  '{\\"client_secret\\":\\"«abc»\\"}',
  '"apiKey":\n  "«abc123»"',
  "const token = '«abc123»';",
  'use the QA account: qa@example.com / «penguin8987»',
  'my password is «correct horse battery staple»',
  `$ openssl rand -hex 16\n«${HEX}»\n$ ls`,
  'stats auth admin:«Cometmango49»',
  'open_vault("main", "«M4pl3_c0m3t»")',
  'it was «Summer2024!» all along',
  'fly secrets set MAILER=«hunter22»',
  'api_keys:\n  - «abc123def456»\n  - «jkl123mno456»\nport: 80',
  `key = [«${'0x1f, '.repeat(15)}0x1f»]`,
  '«sk-ant-api03-abcdefghij»',
  'connect(token=load(),secret=«abc123» )',
  'psql --password «hunter» shop',
  '["--password", "«hunter2»"]',
  'mysql -u root -p«canary» shop',
  "sshpass -p '«hunter»' ssh -p 22 host",
  'redis-cli -h cache -a «hunter» ping',
  'requirepass «hunter»',
  "sqlcmd -S db -U sa -P '«hunter»'",
  'curl -s -u admin:«hunter2» localhost',
  'htpasswd -bc .htpasswd ann «hunter»',
  'openssl pkcs12 -export -passout pass:«hunter»',
  'keytool -list -storepass «hunter»',
  'gh secret set DEPLOY --body "«hunter»"',
  'aws configure set aws_secret_access_key «abc123def456»',
  'kubectl create secret generic db --from-literal=password=«hunter»',
  'net user ann «hunter» /add',
  'Authorization: Bearer «canary»',
  'Authorization: Basic «YW5uOmh1bnRlcg==»',
  'send Bearer «abcdefghijklmnopcanary»',
  'X-Api-Key: «abc123»',
  `GET /maps?key=«${HEX}»&zoom=3`,
  'https://a.blob.core.windows.net/c?sv=2022&sig=«abc%2BZq8LmN3pR7sT1vW5%3D»',
  `/callback?code=«${HEX}»&state=1`,
  `https://discord.com/api/webhooks/123456789012345678/«${BODY}»`,
  `https://api.telegram.org/bot123456789:«${BODY}»`,
  'the password is «hunter22», try it',
  'The password for the staging database is «Hunter!two».',
  'I changed the password to "«hunter»"',
  'log in as admin / «Hunter22!» to see it',
  'login with ann@example.com and password «hunter22»',
  'Das Passwort ist «hunter22»',
  '密码是«hunter22»，请登录',
  'пароль: «hunter»',
  `here is the api key for staging: «${HEX}»`,
  `Your new token:\n\n«${HEX}»`,
  `use «${BODY}» for now`,
  `fix/rotate-«ghp_${BODY}»`,
  `«shpat_${HEX}»`,
  `«dapi${HEX}»`,
  'mnemonic: "«apple river stone cloud seven tiger lamp ocean»"',
  'seed phrase: «apple river stone cloud seven tiger lamp ocean paper violin mango north»',
  'pin: «4821»',
  'kind: Secret\nmetadata:\n  name: db\ndata:\n  user: YW5u\n  url: «aHVudGVy»\ntype: Opaque',
  'apiVersion: v1\ndata:\n  tls: «aHVudGVy»\nkind: Secret\nmetadata:\n  name: db',
  "cat > .env <<'END'\nPORT=3000\nMAILER=«hunter»\nEND\nA=b",
  'echo "MAILER=«hunter»" >> .env',
  "sed -i 's/^MAILER=.*/MAILER=«hunter»/' .env",
  '--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-MAILER=«hunter»\n+MAILER=«gatherer»\ndiff --git a/x b/x\n+A=b',
  './api/.env.local:3:MAILER=«hunter»',
  '$ cat .env\nMAILER=«hunter»\n$ make A=b',
  `a\n«-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----»\nb`,
  `a «-----BEGIN OPENSSH PRIVATE KEY-----\n${BODY}»\n\nWhy does it fail?`,
  `"pem": "«-----BEGIN PRIVATE KEY-----\\n${BODY}${BODY}\\nab==\\n-----END PRIVATE KEY-----»\\n",`,
  `tail\n«${BODY}${BODY}\n${BODY}${BODY}\nab12==\n-----END RSA PRIVATE KEY-----»\nb`,
  `{"log":"line\\n«ghp_${BODY}»"}`,
  `jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${BODY}».`,
])('redacts %j', (marked) => {
  const redacted = marked.replaceAll(/«[^»]*»/g, '[redacted]');
  expect(redactSecrets(marked.replaceAll(/[«»]/g, ''))).toBe(redacted);
  // Stored text is redacted again after an upgrade.
  expect(redactSecrets(redacted)).toBe(redacted);
});

test.each([
  'Password guidelines apply, and the password comparison is slow',
  'The password is incorrect; move the password to environment variables',
  'Pass transcript path in the hook input',
  'docker run -u node -p 3000:3000 app && psql -U app -p 5432 db',
  'chown -R admin:developers',
  'scp a.txt ann@example.com:backups2024',
  'const token = await refreshToken(user);',
  'password: string;',
  'token: session.token,',
  'login({ password: newPassword })',
  'password = user.password',
  'password = getpass()',
  'see Issue#1234 and React@18 or $1.50',
  'user.digest = sha256(blockSize32)',
  'max_tokens: 4000',
  '"cache_read_tokens": 1254607,',
  'if (token === other) return',
  'API_KEY=$API_KEY npm test',
  'API_KEY=your-api-key-here',
  'secret: "${{ secrets.NAME }}"',
  'PWD=/home/dev/shop',
  'DB_PASSWORD_FILE=/run/secrets/db',
  'PASSWORD_MIN_LENGTH=12',
  'http://localhost:3000/@scope/name',
  'ssh://git@github.com/a/b.git',
  'the task-runner-for-background-imports folder',
  'Basic authentication is enough',
  'SyntaxError: Unexpected token: punc',
  'fetch(url, { credentials: "include" })',
  'secretName: db-credentials',
  "password: 'Password is required',",
  "ACCESS_TOKEN = 'access_token'",
  "const STORAGE_KEY = 'theme';",
  '<input type="password" name="password" />',
  'fields = ["password", "email"]',
  "password: the user's password",
  'The password is hashed with bcrypt, and the password is stored as sha256.',
  '--- PASS: TestE2E_Rewind2 (0.00s)',
  'docker run -p 8080:80 mysql',
  'docker run --name mongo -p 27017:27017 mongo',
  'mysql -u root -p shop',
  'mkdir -p build && ssh -p 2222 host',
  `commit ${HEX}12345678`,
  `${HEX}12345678 Rotate the token`,
  `Fixed the token refresh in commit ${HEX}12345678`,
  '"session_id": "0bb9a2d9-a51e-4d5a-8275-566c766a0ff2"',
  'Idempotency-Key: 0bb9a2d9-a51e-4d5a-8275-566c766a0ff2',
  `"integrity": "sha512-${BODY}/${BODY}+a=="`,
  `github.com/a/b v1.2.3 h1:${BODY}abcdefg=`,
  'toolu_01Zq8LmN3pR7sT1vW5xY9aB2',
  `https://docs.google.com/document/d/${BODY}/edit`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${BODY} ann@laptop`,
  `SHA256:${BODY}`,
  `-----BEGIN CERTIFICATE-----\n${BODY}${BODY}\n-----END CERTIFICATE-----`,
  'dist/assets/index-Zq8LmN3p.js',
  'XMLHttpRequestUpload2DContextIOError',
  'if line.startswith("-----BEGIN RSA PRIVATE KEY-----"):\n    return parse(line)\nif line == "-----END RSA PRIVATE KEY-----":',
  '-----BEGIN PRIVATE KEY----- is the first line of such a file',
  'kind: ConfigMap\ndata:\n  greeting: hello',
  'const mode = process.env.MODE > 1',
  'claude/fix-the-login-011CUKd8hQ2vXwRtYp3Lm9Zs',
])('leaves %j', (text) => {
  expect(redactSecrets(text)).toBe(text);
});

/** Nothing in these tells the value from an id or a word. */
const BEYOND_THE_RULES: Record<string, string[]> = {
  e: ['ppp', 'mixpanel', 'healthcheck url'],
  h: ['hard-coded comparison'],
  i: ['french chat'],
  j: ['hard-coded comparison', 'password typed at shell prompt'],
  k: ['U-Boot variable', 'eFuse key dump'],
  l: ['debugger print', 'answer on next chat line'],
  m: ['FTP heredoc login', 'Terraform state result', 'TOML array of keys', 'C# credential constructor'],
};

test.each(SHAPE_SETS)('redacts the shapes of set %s', (set) => {
  const { total, leaked } = tryShapes(set, redactSecrets);
  expect(leaked).toEqual(BEYOND_THE_RULES[set] ?? []);
  expect(total).toBeGreaterThan(80);
});

test('a generated key needs no name and no known prefix', () => {
  const keys = Array.from({ length: 2000 }, (_, index) =>
    hash('sha256', String(index), index % 2 ? 'base64' : 'base64url'),
  );
  const missed = keys.filter((key) => redactSecrets(`try ${key} now`) !== 'try [redacted] now');
  // A few happen to read like words or a path.
  expect(missed.length / keys.length).toBeLessThan(0.005);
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
  ' -u a ',
  'a@b.c',
  'pass|',
  '-----BEGIN ',
  '-----END PRIVATE KEY-----',
  '-----BEGIN PRIVATE KEY-----\\\\n',
  'password,a\n',
  '+++ b/.env\n',
  'kind: Secret\ndata:\n',
  'a',
  ' ',
])('gets through 400 KB of %s', (unit) => {
  expect(redactSecrets(`kept\n${unit.repeat(400_000 / unit.length)}`).slice(0, 4)).toBe('kept');
});

test.each(['sk-', 'sk-ant-', 'eyJ', 'ghp_', 'Bearer ', 'password=', 'A_KEY='])(
  'takes %s followed by 20 MB',
  (start) => {
    expect(redactSecrets(`kept ${start}${'A'.repeat(20_000_000)}.bbbbbb.c`).slice(0, 4)).toBe('kept');
  },
);
