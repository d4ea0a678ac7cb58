// Finds secrets that need no name: a provider's keys, and whatever else looks generated and is no hash or id.
import type { Finder, RunFinder } from './cues.ts';
import { secrecyOf, wordsOf } from './names.ts';
import { isOpaque, looksRandom } from './randomness.ts';
import { isKnownToSecretlint } from './secretlint.ts';
import { eachMatch, lineAfter, lineBefore, matchAt, wordSet, type Span } from './span.ts';

/** Without a word before it, a shorter random token is more often an id than a key. */
const SHORTEST_RANDOM = 22;
/** Digits and capitals weigh most, so that a key reaches `lightest` and most paths and identifiers do not. */
const WEIGHTS = new Uint8Array(0x1_00_00);
for (const [characters, weight] of [
  [/[a-z+/.~_-]/, 1],
  [/[A-Z]/, 8],
  [/\d/, 12],
] as const)
  for (let code = 0; code < 128; code++) if (characters.test(String.fromCharCode(code))) WEIGHTS[code] = weight;
const SHORTEST = 16;

/** Keys that are too short or too regular to be told by their randomness, or that secretlint wants at an exact length. */
const PREFIXED = new RegExp(
  `(?<![A-Za-z\\d])(?:${[
    String.raw`(?:sk-|gh[pousr]_|github_pat_|gl[a-z]{2,4}-|whsec_|npm_|gsk_|hf_|xai-|pypi-Ag|AIza|ya29\.|SG\.)(?=[\w-]{0,40}[A-Z\d])(?![a-z]+[_-][a-z]+[_-])[\w.-]{20}`,
    String.raw`(?:[sr]k|key|api|secret|token|access)_(?:live|test|prod)_(?=[a-z]{0,40}[A-Z\d])[A-Za-z\d]{12}`,
    String.raw`(?:xox[a-z]|xapp)-\d[\w-]{9}`,
    String.raw`A[KS]IA[\dA-Z]{16}`,
    String.raw`AGE-SECRET-KEY-1`,
    String.raw`eyJ[\w-]{5,2000}\.[\w-]{5}`,
    String.raw`(?:sk|SK|key|api|secret|token|pat|[a-z]{1,6}(?:pat|api|key)|do[opr]_v1|rubygems|sq[apu]|sbp|pul|PMAK|NRAK|xkeysib|sntry[su]|tskey-\w{3,6})[_-]?(?=\d{0,40}[a-fA-F])[\da-fA-F]{24}`,
    String.raw`[\da-f]{32}-us\d`,
  ].join('|')})`,
);

/** After a name with one of these words comes an id, a hash or something public. */
const LABELS_PUBLIC =
  wordSet(`id ids uid ulid nanoid uuid guid sid sha md h hash checksum digest integrity etag nonce fingerprint commit
  revision rev version cursor public pub pubkey publishable sitekey certificate cert boundary kid slug trace idempotency`);
/** The prefixes of well-known ids and hashes. */
const PUBLIC =
  wordSet(`sha md id toolu srvtoolu call msg req resp chatcmpl run thread asst file rs fc cus price prod pi ch sub
  evt acct pm in txn pk user org dpl prj`);
/** The path of a link to a document, and the start of encoded data that is no secret. */
const DOCUMENT_PATH =
  /\/(?:d|e|folders|file|design|board|playlist|track|channel|ipfs|gist|assets|static|chunks|_next|tmp|T)\/|:\/\/.*#/;
const SECRET_LINK = /:\/\/.*(?:hooks?\b|\/(?:reset|invite|magic|verify)[\w-]*\/(?:\w{1,12}\/)?$|infura\.io)/i;
/** An id that starts with its time, as in the branches that Claude Code names. */
const SORTABLE_ID = /[a-z][_-]01[\dA-Za-z]{20,50}$/;
const HEX = /^(?:0x)?[\da-f-]+$/i;
const PUBLIC_DATA = /^(?:AAAA(?:[BC]3Nza|E2Vj)|iVBORw0K|\/9j\/|R0lGOD|UklGR|AGFzbQ|Qm\w{44}$|pk\.eyJ)/;
const SPEAKS_OF_SECRET =
  /(?:\b|_)(?:secret|token|password|credentials?|(?:api|access|private|license|signing|encryption|the|my|this|new|your|ssh|wallet|secret)[ _-]?key|apikey|bearer)\b(?![_-])|\b(?:login|auth)\W{1,4}$|(?:accounts|wallet|signer|\bpk)\W{1,6}$/i;

export const tokens: RunFinder = {
  weights: WEIGHTS,
  lightest: 64,
  look(text, at, found) {
    let start = at;
    let end = at;
    while (start > 0 && WEIGHTS[text.charCodeAt(start - 1)]) start--;
    while (end < text.length && WEIGHTS[text.charCodeAt(end)]) end++;
    // The `n` of an escaped line break is no part of it.
    if (text.charAt(start - 1) === '\\') start++;
    if (end - start < SHORTEST || text.charAt(end) === '(') return end;
    const run = text.slice(start, end);
    if (HAS_CLUSTER.test(run) && HAS_LONG_PART.test(run)) judgeRun(text, [start, end], found);
    return end;
  },
};

const COMMON_KEY =
  /(?<![A-Za-z\d])(?:sk-(?:ant|proj|or)-[\w-]{8}|(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat)_\w{16}|(?:glpat|xox[abeprs])-[\w-]{10})[\w-]*/y;

/** The commonest keys are known by their prefix alone, however plain the rest is. */
export const commonKeys: Finder = {
  cues: 'sk- sk_ rk_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox'.split(' '),
  look(text, start, _, found) {
    if (!matchAt(COMMON_KEY, text, start)) return 0;
    found.push([start, COMMON_KEY.lastIndex]);
    return COMMON_KEY.lastIndex;
  },
};

/** Paths and identifiers have short parts, and few digits or capitals in a row. */
const HAS_CLUSTER = /[\dA-Z]{2}|\d[a-z]{1,9}\d/;
const HAS_LONG_PART = /[^./_]{11}/;
const SEGMENT = /[^/]{16}[^/]*/g;

function judgeRun(text: string, [start, end]: Span, found: Span[]): void {
  while (text.charAt(end - 1) === '.') end--;
  const run = text.slice(start, end);
  // Telegram's tokens start with the number of their owner.
  const owner = text.charAt(start - 1) === ':' && run.startsWith('AA') && /\d{6,}:$/.exec(lineBefore(text, start, 16));
  if (owner) found.push([start - owner[0].length, start + (/^[\w-]*/.exec(run)?.[0].length ?? 0)]);
  const padding = /^={1,2}(?![\w"'])|^={1,2}(?=["'](?!\w))/.exec(text.slice(end, end + 4))?.[0].length ?? 0;

  // A slash is part of base64, and else divides a path or a branch's name.
  if (!/[._~-]/.test(run.slice(-40)) && !/\/[a-z]{4,}\/|^\/\//.test(run) && run.includes('/') && looksRandom(run)) {
    if (isSecretToken(text, start, run)) found.push([start, end + padding]);
    return;
  }
  eachMatch(SEGMENT, run, ({ 0: segment, index }) => {
    const from = start + index;
    const to = from + segment.length;
    const prefixed = PREFIXED.exec(segment);
    if (prefixed)
      found.push([
        looksRandom(segment.slice(0, prefixed.index)) ? from : from + prefixed.index,
        to === end ? to + padding : to,
      ]);
    else if (isSecretToken(text, from, segment)) found.push([from, to === end ? to + padding : to]);
  });
}

function isSecretToken(text: string, at: number, whole: string): boolean {
  const token = whole.slice(0, 400);
  // A key may follow words of its own, as in `fix-login-<key>`.
  const core = isOpaque(token)
    ? token
    : token.split(/[._-]/).find((part) => part.length >= SHORTEST_RANDOM && looksRandom(part));
  if (!core) return false;
  const before = lineBefore(text, at, 100);
  const wordBefore = before.slice(before.lastIndexOf(' ') + 1);
  const isInOneCase =
    /^[\dA-Za-z]{32,}$/.test(token) &&
    !HEX.test(token) &&
    !wordBefore.endsWith('/') &&
    !/^baf|abcdef|23456789/i.test(token);
  const isSecret =
    (core.length >= SHORTEST_RANDOM &&
      (isRandomInBothCases(core) || (isInOneCase && looksRandom(token))) &&
      !isInDocument(wordBefore, token) &&
      !isPublicBlock(text, at)) ||
    // What is left could be a hash or an id, so it takes a word before it, or a prefix that is known.
    (wordBefore.endsWith('/')
      ? token.length >= 20 && SECRET_LINK.test(wordBefore)
      : (HEX.test(token) || looksRandom(token)) && isCalledSecret(text, [at, at + whole.length], before));
  return isSecret
    ? !isLabelledPublic(before, token)
    : /^[a-z]{2,12}[_.-]?[\da-z]{20}/i.test(token) && !HEX.test(token) && isKnownToSecretlint(token);
}

/** Whether the words before a token, the line that announces it, or a comment or header's name after it speak of a secret. */
function isCalledSecret(text: string, [start, end]: Span, before: string): boolean {
  const comment =
    /^["';,]* +(?:#|\/\/|<-+|is (?:the|my|our)) .*|^["'], [^,\n]{0,30}["'][\w-]+["']\)/.exec(
      lineAfter(text, end, 60),
    )?.[0] ?? '';
  return SPEAKS_OF_SECRET.test((before.trim() ? before.slice(-60) : lineAbove(text, [start, end])) + comment);
}

function isInDocument(wordBefore: string, token: string): boolean {
  return /\.[a-z][a-z\d]{0,4}$/.test(token) || DOCUMENT_PATH.test(wordBefore);
}

function isRandomInBothCases(token: string): boolean {
  const isHexOrAlphabet = /[\da-f]{20}|abcdef|23456789|aabb|xxxx|yyyy/i.test(token);
  return !isHexOrAlphabet && /[a-z].*[a-z]/.test(token) && /[A-Z].*[A-Z].*[A-Z]/.test(token) && looksRandom(token);
}

/** Whether the token's own prefix, or the name just before it, calls it an id or a hash. */
function isLabelledPublic(before: string, token: string): boolean {
  if (PUBLIC_DATA.test(token) || before.endsWith('base64,')) return true;
  const prefix = /^[a-z]{2,12}(?=\d{0,3}[_-])/.exec(token)?.[0];
  if (((prefix && PUBLIC.has(prefix)) || SORTABLE_ID.test(token)) && !token.includes('secret')) return true;
  const label = /([A-Za-z][\w-]{0,40})\W{0,8}$/.exec(before.slice(-50))?.[1] ?? '';
  return (
    !secrecyOf(label) &&
    wordsOf(label)
      .slice(-2)
      .some((word) => LABELS_PUBLIC.has(word))
  );
}

/** Whether this place is inside a certificate, a public key or a signature. */
function isPublicBlock(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 3000), at);
  const edge = before.lastIndexOf('-----');
  return (
    edge !== -1 &&
    /BEGIN [A-Z\d ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS|CRL)[A-Z ]{0,10}$/.test(
      before.slice(Math.max(0, edge - 60), edge),
    )
  );
}

/** The line above, if it announces this one: with a colon, or because this one is a lone token and no commit's hash. */
function lineAbove(text: string, [start, end]: Span): string {
  const above = text
    .slice(Math.max(0, start - 120), start)
    .trimEnd()
    .replace(/```\w*$/, '')
    .trimEnd();
  const isLone = end - start !== 40 && lineAfter(text, end, 10).trim() === '';
  return isLone || above.endsWith(':') ? above.slice(above.lastIndexOf('\n') + 1) : '';
}
