// The net under the other finders, for syntax that none of them knows: a word that is shaped like a password, close to
// a word about signing in.
import type { Finder } from './cues.ts';
import { looksRandom } from './randomness.ts';
import { eachMatch, lineAfter, lineBefore, matchAt, type Span } from './span.ts';
import { isPlaceholder, LOOK, lookOf } from './values.ts';

/** Words of signing in, usual users, and services that ask for a password. */
const CUES = `pass pwd secret cred auth login logon signin signtool signed signing unlock crypt keystore .pfx .p12 .jks vault
  user admin root account connect dsn smtp imap ldap ftp sasl ssh vpn wifi ssid proxy sql postgres redis mongo oracle`;
/** Such a word, and not the start of another one like `author`, `passed` and `rooted`. */
const OTHER_WORD =
  /(?<=auth)or(?!iz)|(?<=pass)(?:e[ds]|ing|ive|age|through)|(?<=PASS)[: ]|(?<=sql)ite|(?<=\/Users?)s?\//y;
const REACH = 160;

/** A whole literal with a digit in it, or such a word where it cannot be a variable in an expression. */
const CANDIDATE =
  /(?<=["'`>])(?=[^\s"'`<]{0,40}\d)[\w!@#$%^&*+~?-]{8,64}(?=["'`<\\])|(?<=^|[\s=:,|])(?=[^\s=:,|]{0,40}\d)[\w!@#$%^&*+~?-]{8,64}(?=\.?\s*$|[.,]? (?![=+*&|{<])|[\t:|"']|,\S)/gm;
/** Names of algorithms, standards, types and versions hold digits too, and so do hashes and escapes. */
const TECHNICAL =
  /(?:sha|md|utf|base|aes|rsa|ed|pkcs|rfc|iso|win|ecma|curve|secp|poly|chacha|http|status|error|code|python|node|java|jdk|sql|postgres|test|user|line|issue|(?<![a-z])[a-z]{1,3})[_-]?\d+$|\D(?:16|32|64|128|256|512)$|^[\da-f-]+$|^0x|^[_@#$%&*-]|%[\dA-F]{2}|%\d*[ds]|[*&]$|[*@$]\d$|\*\*/i;
/** After one of these comes a user's name or an id. In an address, the password has a known place. */
export const NAMES_OTHER =
  /(?:user|name|login|id|boundary|host|database|db|branch|author|#define)["']?\s?[:= ]\s?["']?$|:\/\/\S*$/i;

const ENDS_IN_NUMBER =
  /^[A-Za-z]{6,}\d{2,4}$|^[A-Za-z]{5}\d{4}$|^[a-z]{4,}(?:-[a-z]{4,}){1,3}-\d{2,4}$|^[A-Z][a-z]{2,}(?:[_-]?[A-Z][a-z]{2,}){1,2}[_-]?\d{1,4}$|^[A-Z][a-z]{2,}[_-][a-z]{3,}\d{1,4}$|^[A-Za-z]{3,}(?:[_-][A-Za-z]{3,})?[_-](?:19|20)\d\d$/;

/** Whether a word that comes after this is no literal, and stands in a line of code. */
export function isInCode(before: string): boolean {
  return (
    !/(?:["'`>]|\bq\{|\\n)$/.test(before) && /[({]|\b(?:const|let|var|return|import|class|struct)\b|\bas $/.test(before)
  );
}

/** Stricter than `lookOf`, since no name vouches for the value. */
function isShapedLikePassword(word: string, before: string): boolean {
  if (
    TECHNICAL.test(word) ||
    !/[a-z]/.test(word) ||
    lookOf(word) === LOOK.plain ||
    isPlaceholder(word) ||
    NAMES_OTHER.test(before)
  )
    return false;
  if (/[!@#$%^&*]/.test(word)) return true;
  // Without a sign it could be an identifier, unless it is a literal or the line has no code.
  if (isInCode(before)) return false;
  const hasDigitsForLetters = /[A-Za-z][0134][a-z]/.test(word) && !/[25-9]|\d\d/.test(word.replace(/\d+$/, ''));
  return (
    hasDigitsForLetters ||
    ENDS_IN_NUMBER.test(word) ||
    (/^[A-Za-z\d]{12,24}$/.test(word) && /[A-Z].*[A-Z]/.test(word) && looksRandom(word))
  );
}

function findInStretch(
  text: string,
  [from, to]: Span,
  found: Span[],
  holds: (word: string) => boolean = () => true,
): void {
  const stretch = text.slice(from, to);
  if (!/[A-Za-z!@#$%^&*_-]\d|\d[A-Za-z!@#$%^&]/.test(stretch)) return;
  eachMatch(CANDIDATE, stretch, ({ 0: word, index }) => {
    const [start, end] = [from + index, from + index + word.length];
    const isWhole = !/[\w./]/.test(text.charAt(start - 1)) && !/^\.?\w/.test(text.slice(end, end + 2));
    if (isWhole && holds(word) && isShapedLikePassword(word, lineBefore(text, start, 60))) found.push([start, end]);
  });
}

/** Reads the cue's line and the next one. */
export const nearby: Finder = {
  cues: CUES.split(/\s+/),
  look(text, start, end, found) {
    if (matchAt(OTHER_WORD, text, end)) return 0;
    const lineEnd = end + lineAfter(text, end, REACH).length;
    const to = lineEnd + 1 + lineAfter(text, lineEnd + 1, REACH / 2).length;
    findInStretch(text, [start - lineBefore(text, start, 60).length, to], found);
    return lineEnd;
  },
};

/** A word with capitals, small letters, digits and signs is what password rules ask for, and needs no word near it. */
export const complexPasswords: Finder = {
  cues: '0123456789'.split('').flatMap((digit) => '!@#$%^&'.split('').flatMap((sign) => [digit + sign, sign + digit])),
  look(text, start, end, found) {
    const isComplex = (word: string): boolean =>
      /[!@#%^&]|\$.*\$|\d\$/.test(word) &&
      /[A-Z]/.test(word) &&
      /[a-z].*[a-z]/.test(word) &&
      !/[a-z][#@]\d+$/.test(word);
    findInStretch(
      text,
      [start - lineBefore(text, start, 40).length, end + lineAfter(text, end, 60).length],
      found,
      isComplex,
    );
    return end + 20;
  },
};
