// Every pattern starts with a literal, and either is bounded or consumes what it scans, so time stays linear.

export const REDACTED = '[redacted]';

const PRIVATE_KEY = /-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z0-9 ]{0,60}-----|$)/g;

/** The prefix of each provider's keys, and what follows it. */
const KEY_SHAPES: [prefix: string, rest: string][] = [
  ['sk-', '(?:(?:ant|proj|or)-[\\w-]{8,}|(?=[\\w-]{0,40}[A-Z\\d])[\\w-]{20,})'],
  ['[sr]k_(?:live|test)_', '\\w{16,}'],
  ['whsec_', '\\w{20,}'],
  ['gh[pousr]_', '\\w{20,}'],
  ['github_pat_', '\\w{22,}'],
  ['glpat-', '[\\w-]{20,}'],
  ['xox[abeprs]-', '[\\w-]{10,}'],
  ['xapp-', '\\d-[\\w-]{10,}'],
  ['A[KS]IA', '[0-9A-Z]{16}'],
  ['AIza', '[\\w-]{30,}'],
  ['ya29\\.', '[\\w.-]{20,}'],
  ['(?:npm|gsk)_', '[A-Za-z0-9]{30,}'],
  ['hf_', '[A-Za-z0-9]{30,}'],
  ['xai-', '[A-Za-z0-9]{30,}'],
  ['pypi-', 'Ag[\\w-]{30,}'],
  ['SG\\.', '[\\w-]{16,64}\\.[\\w-]{16,}'],
  ['eyJ', '[\\w-]{5,}\\.[\\w-]{5,}\\.[\\w-]*'],
];
// A key starts a word, or follows an escaped line break.
const KEY = new RegExp(
  KEY_SHAPES.map(([prefix, rest]) => `${prefix}(?<=(?:^|[^\\w-]|\\\\[nrt]|:-)${prefix})${rest}`)
    .join('|')
    // On megabytes, `x{8,}` overflows the engine's stack and `x{8}x*` does not.
    .replace(/(\[[^\]]*\]|\\w)\{(\d+),\}/g, '$1{$2}$1*'),
  'g',
);

const URL_PASSWORD = /(:\/\/[^\s:/@]{0,256}:)(?!\d+[/?#"',;)\]])(?:[^\s/]{1,256}|[^\s@"']{1,256})(?=@)/g;

/** What leads up to a credential, and the credential. */
const CREDENTIALS: [lead: RegExp, credential: RegExp][] = [
  [/[Aa]uthorization["']?: ?["']?(?:[Bb]earer|[Bb]asic|[Tt]oken) /, /[\w.~+/=-]+/],
  [/[Bb]earer /, /[\w.~+/=-]{16}[\w.~+/=-]*/],
  [/hooks\.slack\.com\/services\//, /[\w/]+/],
  [/curl [^\n]{0,200}?(?:-u|--user) ['"]?[^\s:]{1,100}:/, /[^\s'"]+/],
  [/mysql\w{0,8} [^\n]{0,200}?(?<= )-p['"]?/, /[^\s'"]+/],
  [/(?:\bPASS|_KEY)=['"]?/, /[^\s'"$<[][^\s'"]*/],
];
const CREDENTIAL = new RegExp(
  CREDENTIALS.map(([lead, credential]) => `(${lead.source})${credential.source}`).join('|'),
  'g',
);
const LEAD = CREDENTIALS.map((_, index) => `$${index + 1}`).join('');

const SECRET_NAME =
  '(?:passw(?:or)?d|passphrase|[_;](?:pass|pwd)|secret|token|credentials?|(?:api|access|private|account|signing|encryption)[_-]?key)(?:[_-]?key(?:_base)?)?';
const IS_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, 'i');
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME})(\\\\?["']?[ \\t]{0,20}(?:=>|:=|[:=])[ \\t]{0,20}|(?<=--[a-z-]{1,30}) )` +
    `(?:(\\\\?["'\`])([^\\n]{0,2000}?)\\3|(["']?[^\\s"'\`]+))`,
  'gi',
);

const PLACEHOLDER = /^(?:$|\$[{(]|\$[A-Z_]+$|\{\{|<.*>$|%\w+%$|\*+$|\[redacted\])/;
/** An operator, a call, a member of a usual object, a member followed by more code, or a small number. */
const CODE =
  /^(?:[=>:{[(-]|[a-z_$]\w*(?:\??\.[a-z_$]+)*[([<](?:$|.*[)\]>,(]\W*$|.*[),])|(?:this|self|process|os|req|env|config|settings|args|props|opt\w*)\.|[a-z_$]+(?:\??\.[a-z_$]+)+[,;)]+$|\d{1,5}\W*$)/i;
const KEYWORD =
  /^(?:str(?:ing)?|number|int|bool(?:ean)?|bytes|any|unknown|null|nil|none|undefined|true|false|await|new|required|optional|password|secret|token|key)\W*$/i;
/** A variable such as `newPassword`, `user.token` or `api_key`. */
const VARIABLE = /^[a-zA-Z_.]*(?:[a-z](?:Password|Secret|Token|Key)|[_.](?:password|secret|token|key))\W*$/;

/** Whether a field with this name holds a secret. */
export function isSecretName(name: string): boolean {
  return IS_SECRET_NAME.test(name);
}

/** Replaces provider keys, tokens, JWTs, private keys, and passwords in URLs and assignments. */
export function redactSecrets(text: string): string {
  return text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(KEY, REDACTED)
    .replace(URL_PASSWORD, `$1${REDACTED}`)
    .replace(CREDENTIAL, LEAD + REDACTED)
    .replace(ASSIGNMENT, redactAssignment);
}

function redactAssignment(
  whole: string,
  name: string,
  operator: string,
  quote?: string,
  quoted?: string,
  bare = '',
): string {
  if (quote) return PLACEHOLDER.test(quoted ?? '') ? whole : `${name}${operator}${quote}${REDACTED}${quote}`;
  if (isBareSecret(name, operator, bare.slice(0, 200))) return `${name}${operator}${REDACTED}`;
  // What follows a harmless value without a space, as in a query string, may hold another assignment.
  const next = bare.search(/[&;,(]/);
  return next === -1
    ? whole
    : name + operator + bare.slice(0, next) + bare.slice(next).replace(/[^&;,(]+/g, redactSecrets);
}

/** Without quotes, `token = await refresh()` and `password: string` are code, and `TOKEN=abc` is not. */
function isBareSecret(name: string, operator: string, value: string): boolean {
  if (PLACEHOLDER.test(value)) return false;
  if (operator === '=' && name === name.toUpperCase()) return true;
  if (CODE.test(value) || KEYWORD.test(value) || VARIABLE.test(value)) return false;
  return operator === '=' || /pass|pwd/i.test(name) || /\d/.test(value) || value.length >= 12;
}
