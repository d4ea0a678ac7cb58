// Finds secrets that a format or a program knows by their position, with no name of their own beside them.
import type { Finder } from './cues.ts';
import { eachMatch, lineBefore, matchAt, GUTTER } from './span.ts';
import { isPlaceholder, LOOK, lookOf, mayBePassword } from './values.ts';

interface Syntax {
  /** Its cues, divided by `|`. */
  after: string;
  /** A pattern's source, tried where a cue ends. Whichever group matches is the secret. Every repetition is bounded. */
  rest: string;
  /** A further test of the secret, with the line up to the cue's end. */
  holds?: (secret: string, before: string) => boolean;
}

const r = String.raw;
/** One word of a shell's command line. */
const ARGUMENT = r`(?:\\?"([^"\n]{1,400}?)\\?"|'([^'\n]{1,400})'|([^\s"'\x60;|&<>-][^\s"'\x60;|]{0,400}))`;
const UNTIL_QUOTE = r`([^\s"'\x60]{1,400})`;
/** Any of the same command's other arguments, over continued lines too. */
const OTHERS = r`(?:[^\n|;&]|\\\r?\n){0,300}?`;
const WORD = r`[^\s|;&]{1,100}`;

/** Programs that take a password after this flag. A flag with a secret's name in it needs no entry. */
const FLAGS: [programs: string, flag: string][] = [
  ['mysql|mariadb|7z|unrar', '-p'],
  [' login|mongo|cqlsh|cypher-shell|twine|useradd|usermod|-keychain', '-p[ =]'],
  ['sqlcmd|bcp|osql|isql|tsql|mosquitto_|zip|ipmitool|security import', '-P ?'],
  ['redis-|valkey-', '-a '],
  ['ldap|add-generic-password|add-internet-password', '-w '],
  ['ssh-keygen', '-[NP] '],
  ['openssl|nuget push', '-[kK] '],
  ['signtool', '/p '],
  ['snmp', '-[cAX] '],
  [
    'secret set|secrets set|secret create|put-parameter|create-secret|update-secret|put-secret-value',
    r`(?:-b|--body|--value|--secret-string|--data)[ =](?!["']?\{)`,
  ],
];

const isUnusual = (secret: string): boolean => lookOf(secret) > LOOK.plain;

const SYNTAXES: Syntax[] = [
  // URLs and connection strings
  { after: '://', rest: r`[^\s:/"']{0,256}:(?!\d+[/?#"',;)\]]|(?:pass|password)@)([^\s/"]{1,256}|[^\s@"']{1,256})@` },
  {
    after: '://',
    rest: r`([^\s:/@"']{1,256})(?::(?:x-oauth-basic)?)?@`,
    holds: (user, before) =>
      isUnusual(user) || (/https?:..$/.test(before) && !/^(?:git|user(?:name)?|token|oauth2?|admin)$/i.test(user)),
  },
  { after: '@tcp(|@unix(', rest: r`(?<=\w:([^\s"'\x60:]{1,100})@\w{3,4}\()` },
  {
    after: 'sqlplus |expdp |impdp |sqlldr |rman target |jdbc:oracle:thin:',
    rest: r`(?:-\w{1,10} ){0,3}["']?\w{1,40}/([^\s@]{1,100})`,
  },
  {
    after: '@',
    rest: r`(?<=[\s"'=]\w{1,40}:([^\s:@/"']{6,60})@)(?<!(?:mailto|npm):\S{1,61})(?!sha\d)(?:[a-z][\w-]{1,60}[.:/]|\d{1,3}(?:\.\d{1,3}){3})`,
    holds: isUnusual,
  },
  // An address and its password: ann@example.com / x
  {
    after: '@',
    rest: r`(?<=\w@)[\w-]{1,60}(?:\.[\w-]{1,60}){0,4}\.[a-z]{2,10}["'\x60]?(?: / ?|/(?=\S{6,60}\s*$)|:)["'\x60]?([^\s"'\x60/]{6,60}?)(?=[.,)]?(?:[\s"'\x60]|$))`,
    holds: (secret, before) =>
      mayBePassword(secret) && !/(?:git|\/\/\S*)@$|\b(?:scp|rsync|sshfs) /.test(before) && !/@\w+\./.test(secret),
  },
  { after: 'hooks.slack.com/', rest: r`\w{1,12}/([\w/]{8,200})` },

  // HTTP
  { after: '?code=|&code=', rest: r`([\w.%/=~-]{16,2000})`, holds: isUnusual },
  {
    after: 'authorization',
    rest: r`[\\"'\]]{0,3} ?[:=,] ?[\\"'\x60]{0,3}(?:[Bb]earer|[Bb]asic|[Tt]oken|Bot|Api-?[Kk]ey|SSWS|OAuth|Key|NTLM|Negotiate|Splunk|GenieKey) (?!\w{1,40}=["\w])([\w.~+/=:|-]{1,4000})`,
    holds: (secret) => !/^(?:token|auth\w*|header|credentials|scheme)\W?$/i.test(secret),
  },
  {
    after: 'bearer |basic ',
    rest: r`([\w.~+/=|-]{12,4000})`,
    holds: (secret) => isUnusual(secret) || /^[a-z]{20}/.test(secret),
  },

  // SQL
  {
    after: 'identified ',
    rest: r`(?:(?:WITH|with) \w{1,40} )?(?:BY|by|AS) (?:PASSWORD )?(?:'((?:[^'\n]|''){1,400})'|"([^"\n]{1,400})"|(?<=BY )([\w#$]{1,100}))`,
    holds: (_, before) => /IDENTIFIED|['"\x60] identified|user \w+ identified/.test(before),
  },
  { after: 'with password |encrypted password |login password ', rest: r`'((?:[^'\n]|''){1,400})'` },
  { after: 'pragma key|pragma rekey', rest: r` ?= ?['"]([^'"\n]{1,400})['"]` },
  { after: 'set password for ', rest: r`[^\n=]{0,100}= ?(?:PASSWORD\()?'([^'\n]{1,400})'` },

  // Files of passwords: netrc, pgpass, and hashes as in htpasswd or shadow.
  {
    after: 'machine |login ',
    rest: r`\S{1,200}\s{1,2}${GUTTER}password ${UNTIL_QUOTE}(?=\s{0,9}$| (?:login|account|machine) |["'\\])`,
  },
  { after: ':5432:|:5433:|:6432:|:*:', rest: r`[\w*-]{1,64}:[\w*.@-]{1,64}:${UNTIL_QUOTE}` },
  { after: '$2a$|$2b$|$2y$|$apr1$|$1$|$5$|$6$|$y$|$argon2|$scrypt$|{sha}|{ssha}', rest: r`([\w./$=,+-]{20,200})` },

  // A user and a password as two arguments: login("ann", "x"), auth=("ann", "x")
  {
    after:
      'login(|auth(|auth=(|auth = (|authenticate(|authentication(|credential(|credentials(|signin(|credentials.basic(|wifi.begin(|createhmac(',
    rest: r`["'][^\n,()]{1,200}, ?["']([^"'\n]{1,200})["'](?:\.toCharArray\(\))?\)`,
  },
  {
    after: 'getconnection(|sequelize(|dbi->connect(|plainauth(|create_superuser(|create_user(|_connect(|mysqli(|pdo(',
    rest: r`\s{0,40}(?:[^\n,()]{1,200},\s{0,40}){2}["']([^"'\n]{1,200})["']`,
  },
  // A host, a user and a password: connect("db.example.com", "ann", "x")
  {
    after: 'connect(|connection(|client(|session(|ftp(|ftp_tls(|open(|login(',
    rest: r`["'](?:localhost|[\w-]{1,60}(?:\.[\w-]{1,60}){2,5})(?::\d{1,5})?["'], ?(?:\d{1,5}, ?)?["'][\w.@-]{1,100}["'], ?["']([^"'\n]{1,200})["']`,
  },
  {
    after: 'jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(',
    rest: r`(?:\{[^\n]{0,200}?\}|[\w.]{1,60}), ?["']([^"'\n]{1,200})["']`,
  },
  {
    after:
      'signedstring(|cookieparser(|hmac.new(|hmac256(|hmacshakeyfor(|secretkeyspec(|securitykey(|from_secret(|= crypt(|bcrypt.hash(|bcrypt.hashsync(|password_hash(|hashpw(',
    rest: r`(?:b|[\w.[\]]{1,30}(?:[Bb]ytes?|UTF8)\()?["']([^"'\n]{1,200})["']`,
  },

  // A form's field
  { after: '" name="pass|" type="pass', rest: r`(?<=value="([^"\n]{1,100})" \w{4}="pass)` },

  { after: 'type="password"', rest: r`[^<>]{0,200}? value="([^"\n]{1,100})"` },

  // Java's passwords, and the Wi-Fi's in a QR code and in netsh.
  { after: '".tochararray()', rest: r`(?<="([^"\n]{1,100})"\.toCharArray\(\))`, holds: mayBePassword },
  { after: ';p:', rest: r`(?<=WIFI:[^\n]{1,200})([^;\n]{1,100});` },
  { after: 'key content ', rest: r` {0,40}: ([^\r\n]{1,100})` },

  // A user and a password for a Basic header, and a line of a TLS key log.
  { after: 'btoa(', rest: r`["'][\w.@-]{1,60}:([^"'\n]{1,200})["']\)` },
  { after: 'client_random |_secret_0 |traffic_secret ', rest: r`[\da-f]{64} ([\da-f]{32,200})` },

  // One-time codes
  { after: 'activate |license ', rest: r`((?:[A-Z\d]{4,6}-){3,7}[A-Z\d]{4,6})\b`, holds: isUnusual },
  { after: '2fa code|verification code|one-time code|otp code', rest: r`(?: is|:) (\d{6,8})\b` },
  {
    after: 'recovery code|backup code',
    rest: r`(?:[^\n:]{0,60}:\s{1,20}| (?:is )?)((?:[\s,]{0,9}\b(?=[a-zA-Z-]{0,20}\d)[\w-]{4,40}){1,40})`,
  },

  // Command lines
  ...FLAGS.map(([after, flag]) => ({
    after,
    rest: r`[\w-]{0,12} ${OTHERS}(?<=\s)${flag}${ARGUMENT}`,
    holds: (secret: string) => !/^\d+:\d+$|^ass|^ort|^rotocol/.test(secret),
  })),
  // Any program that is given a user: -u ann -p x, --user ann:x, user ann using x, u: ann p: x
  {
    after: ' -u | --user | --username ',
    rest: r`${WORD} (?:${OTHERS} )?-(?:[pPw]|pw) ${ARGUMENT}`,
    holds: (secret) => mayBePassword(secret) && !/^[\d.:/]+(?:tcp|udp)?$|\//.test(secret),
  },
  { after: ' -u | --user | --user=', rest: r`["']?[\w.@-]{1,60}:${UNTIL_QUOTE}`, holds: mayBePassword },
  { after: ' user ', rest: r`(?<=connect to \w{1,40} user )${WORD} using ${ARGUMENT}` },
  { after: ' p:', rest: r`(?<=\b(?:u|user): ?\S{1,60} p:) ?${UNTIL_QUOTE}`, holds: mayBePassword },
  {
    after: 'root:|admin:',
    rest: r`(?<=(?:^|[\s"'])\w{4,5}:)([^\s"'\x60:/@]{6,100})(?=["']|\s*$)`,
    holds: (secret, before) => mayBePassword(secret) && !before.includes('chown'),
  },
  { after: '__com=|__org=|__io=', rest: r`[\w.-]{1,60}:${UNTIL_QUOTE}` },
  { after: ' login ', rest: r`(?:--?[\w-]{1,20}(?:[ =][^\s-]\S{0,200})? ){0,4}([\da-f]{32,64})$` },
  { after: 'sshpass ', rest: r`-p ?${ARGUMENT}` },
  {
    after: 'curl |http |https |lftp ',
    rest: r`${OTHERS}(?<=\s)(?:-[a-zA-Z]{0,3}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?['"]?[^\s:,]{0,100}[:,](?!//)${UNTIL_QUOTE}`,
  },
  { after: 'curl ', rest: r`${OTHERS}(?<=\s)(?:-u|--user) ['"]?([^\s:]{12,200}):['"]?(?:\s|$)`, holds: isUnusual },
  { after: 'smbclient |rpcclient |winexe ', rest: r`${OTHERS}(?:-U|--user)[ =]?['"]?[^\s%]{1,100}%${UNTIL_QUOTE}` },
  { after: 'htpasswd ', rest: r`(?=${OTHERS}-\w{0,4}b)(?:-\w{1,6} ){1,4}(?:${WORD} ){1,2}${ARGUMENT}` },
  { after: 'ctl add_user |ctl change_password |wpa_passphrase |net user ', rest: `${WORD} (?!/)${ARGUMENT}` },
  { after: 'mc alias set ', rest: `(?:${WORD} ){3}${ARGUMENT}` },
  { after: 'net use ', rest: r`${OTHERS}/user:${WORD} (?!/)${ARGUMENT}` },
  { after: 'net use ', rest: r`${OTHERS}\\\\${WORD} (?!/)${ARGUMENT} /user:` },
  { after: '--from-literal', rest: r`(?<=create secret [^]{1,400})[= ]["']?[\w.-]{1,80}=${ARGUMENT}` },
  { after: 'config set --secret ', rest: `${WORD} ${ARGUMENT}` },
  { after: 'enable secret |enable password ', rest: r`\d ${UNTIL_QUOTE}` },
  {
    after: 'auth |credentials |creds |userpass ',
    rest: r`[\w.-]{1,40}:([^\s"'\x60/:]{6,100})(?!\S)`,
    holds: mayBePassword,
  },
  {
    after: 'vault login |convertto-securestring ',
    rest: `(?:-String )?${ARGUMENT}`,
    holds: (secret) => !/^[a-z]{1,6}$/.test(secret),
  },
  {
    after:
      'rootpw --plaintext |erlang_cookie=|erlangcookie=|pin-value=|-setcookie |snmp-server community |rocommunity |rwcommunity ',
    rest: UNTIL_QUOTE,
  },
  { after: ' /p:|isakmp key |pre-shared-key |-server key ', rest: r`([^\s=]{1,100})(?!\S)`, holds: mayBePassword },
  { after: 'sudo -s ', rest: r`${OTHERS}<<< ?${ARGUMENT}` },
  { after: 'assword:', rest: r`[ *]{0,2}["'][ {\r\n\t]{1,40}send (?:-- )?"([^"\\\n]{1,100})` },
  { after: 'bundle config ', rest: r`${OTHERS}\.[a-z]{2,6} ${ARGUMENT}`, holds: mayBePassword },
  { after: ' pass:', rest: UNTIL_QUOTE },
  { after: 'auth ', rest: r`(?<=\bAUTH )(?:[A-Za-z]{1,20} )?${ARGUMENT}`, holds: mayBePassword },
  {
    after: 'echo |printf ',
    rest: r`(?:-[ne] |['"]?%s(?:\\n)?['"]? )?${ARGUMENT} ?\|${OTHERS}(?:-stdin|sudo -\w?S|passwd\b|--with-token|secrets? (?:set|create|put|versions)|env add|kinit|passphrase-fd)`,
  },
];

export const syntaxes: Finder[] = SYNTAXES.map(({ after, rest, holds }) => {
  const pattern = new RegExp(rest, 'dym');
  return {
    cues: after.split('|'),
    look(text, _, end, found) {
      const span = matchAt(pattern, text, end)?.indices?.slice(1).find(Boolean);
      if (!span) return 0;
      const secret = text.slice(...span);
      if (!isPlaceholder(secret) && (holds?.(secret, lineBefore(text, end, 60)) ?? true)) found.push(span);
      return span[1];
    },
  };
});

const COOKIES = /(?:s?["']?(?::|,| =) ?| |(?<= ))\\?["']?(?=[\w.%-]{1,80}=)([^\n"'`]{1,8000})/y;
const COOKIE = /([\w.%-]{1,80})=([^\s;\\]+)/g;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;

/** A cookie is a secret if its name says that it signs someone in, or its value is more than a setting. */
export const cookies: Finder = {
  cues: ['cookie', ' -b '],
  look(text, _, cueEnd, found) {
    const list = matchAt(COOKIES, text, cueEnd)?.[1];
    if (!list) return 0;
    const from = COOKIES.lastIndex - list.length;
    eachMatch(COOKIE, list, ({ 0: pair, 1: name = '', 2: value = '', index }) => {
      const isSecret =
        /sess|sid|auth|token|login|remember|jwt|[cx]srf/i.test(name) || value.length >= 16 || isUnusual(value);
      const end = from + index + pair.length;
      if (isSecret && !COOKIE_ATTRIBUTE.test(name) && !isPlaceholder(value)) found.push([end - value.length, end]);
    });
    return from + list.length;
  },
};
