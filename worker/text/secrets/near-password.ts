// A finer net than `nearby`, for the few words that leave no doubt: any word of letters with digits or signs on their lines.
import type { Finder } from './cues.ts';
import { PASSWORD_WORDS, secrecyOf, wordsOf } from './names.ts';
import { isInCode, NAMES_OTHER } from './nearby.ts';
import { looksRandom } from './randomness.ts';
import { eachMatch, lineAfter, lineBefore, matchAt } from './span.ts';
import { isPlaceholder } from './values.ts';

const CUES = [
  ...PASSWORD_WORDS,
  ...'passw|passphrase|pwd=| pw | pw?|mot de passe|credential(|login |login,|sign in |identify |: command not found|_pass\n|userlist|->connect(|\\nauth\\r'.split(
    '|',
  ),
];
const REACH = { before: 80, line: 160, below: 100 };

/** Between delimiters of any syntax. An escaped line break is one too. */
const WORD =
  /(?<=^|[\s"'`{>|,;:=«/]|\\n)(?:(?!\\[rn])[^\s"'`{}<>|,;:=«»/]){7,64}(?<![.)\]\\])(?=[.)\]]*(?:$|[\s"'`}<|,;»/]|: |\\[rn]))/gmu;
/** Names that hold digits, which are left out before a word's own digits are looked for. */
const NUMBERED =
  /(?:sha|md|utf|base|aes|rsa|des|pkcs|rfc|iso|win|pbkdf|pbes|argon|oauth|u?int|float|ipv|tls|ssl|python|http|pop|sqlite|ntlm|socks|krb|(?<![a-z])(?:[xvsl]|ec|rc|ed))[_-]?\d+|i18n|k8s|e2e|2fa|%[\dA-F]{2}/gi;
/** A file, a host, an address, a member, a variable, a flag, a call or a pattern. */
const OTHER =
  /\.[a-z]{1,12}(?![A-Za-z\d])|^[a-z]\w*\.[A-Za-z]|^[-_@#$%&*\\([^~.]|^\d+[A-Za-z]{0,4}$|^0x|\w[([](?:[^\d]*$|[a-z_])|\[|\\[dswb]|\*\*|[*&]$/;

/** Letters with digits or signs, as a person would choose them. */
export function isChosen(word: string): boolean {
  const own = word.replace(NUMBERED, ' ');
  const hasMix = /\d/.test(own) ? /\p{Lu}|[!@#$%^&*~]|^[a-z]{9,}\d{2,4}$/u.test(own) : /\p{L}[!#$%^~]\p{L}/u.test(own);
  return (
    hasMix &&
    /\p{Ll}{3}/u.test(own) &&
    !OTHER.test(word) &&
    !isPlaceholder(word) &&
    !wordsOf(word).some((part) => secrecyOf(part))
  );
}

/** A key that is too short to be told by its randomness alone. */
export function isGenerated(word: string): boolean {
  return (
    /^(?=.*[a-z].*[a-z])(?=.*[A-Z].*[A-Z])(?=.*\d)[A-Za-z\d]{14,}$/.test(word) &&
    looksRandom(word) &&
    !/\d{5}/.test(word)
  );
}

/** Most stretches fail `mayHold`, which is quickest to try if it starts with its rarest character. */
function net(cues: string[], mayHold: RegExp, holds: (word: string) => boolean): Finder {
  return {
    cues,
    look(text, start, end, found) {
      const from = start - lineBefore(text, start, REACH.before).length;
      const lineEnd = end + lineAfter(text, end, REACH.line).length;
      const to = lineEnd + REACH.below + lineAfter(text, lineEnd + REACH.below, REACH.before).length;
      const stretch = text.slice(from, to);
      if (!mayHold.test(stretch)) return lineEnd;
      eachMatch(WORD, stretch, ({ 0: word, index }) => {
        const [first, last] = [from + index, from + index + word.length];
        if (!holds(word) || /\w/.test(text.charAt(last)) || (index === 0 && /\S/.test(text.charAt(first - 1)))) return;
        const before = lineBefore(text, first, REACH.before);
        const isInPath = (before.endsWith('/') || text.charAt(last) === '/') && !/\bsed\b/.test(before);
        if (!isInPath && !isInCode(before) && !NAMES_OTHER.test(before)) found.push([first, last]);
      });
      return lineEnd;
    },
  };
}

export const nearNames = [
  net(CUES, /[A-Za-z][._@&*-]?\d|[A-Za-z][!#$%^~]|\d[A-Za-z]/, isChosen),
  net(['secret', 'key\n'], /[\da-f]{24}/, (word) =>
    /^(?=.*\d)(?=.*[a-f])(?:[\da-f]{24,39}|[\da-f]{41,63})$/.test(word),
  ),
  net(
    ['token', 'secret', 'pass', 'auth', '_key', 'apikey', ' key', '-key'],
    /\d(?:(?<=[A-Za-z]\d)[A-Za-z\d]{0,9}[A-Z]|(?<=[A-Z][A-Za-z]{0,9}\d)\d?[a-z])/,
    isGenerated,
  ),
];

/** Words with capitals, then a number or a sign; or with digits for letters. */
const PASSWORD_SHAPE =
  /^(?:[A-Z][a-z]+[.^_-][A-Z][a-z]{2,}[.^_-]?\d{2,4}|[A-Za-z]{1,2}[0134][a-z]{2,}[A-Z][a-z]{2,}\d{0,4}|[A-Z][A-Za-z\d]*[a-z]{3}\d*!|[A-Za-z]{3,}[#^$][A-Za-z]{3,}\d{1,4})!?$/;
const LITERAL_BEFORE = /(?<=["']([^\s"']{8,40})["'])/dy;

/** A whole literal that has the shape of a password needs no word near it. */
export const passwordLiterals: Finder = {
  cues: '0123456789!'.split('').flatMap((last) => [`${last}"`, `${last}'`]),
  look(text, _, end, found) {
    const span = matchAt(LITERAL_BEFORE, text, end)?.indices?.[1];
    const word = span ? text.slice(...span) : '';
    if (span && PASSWORD_SHAPE.test(word) && isChosen(word)) found.push(span);
    return 0;
  },
};
