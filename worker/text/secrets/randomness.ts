/** For each letter from a to z, the letters that commonly follow it in English and in code. */
const FOLLOWERS =
  `bcdgiklmnprstuvwxy aeijlorsuy acehiklortuy adeilorsuy abcdefgilmnpqrstvwxy aefilnortuy aeghilnorsu aeiortu
  abcdefglmnoprstvxz aeosu aeis adeilostuy abeilmopsu acdefgiklnopstuvy abcdfgiklmnoprstuvwx aehiloprstuy lu
  acdegiklmnorstuvy acehiklopqstuy acefhilmoprstuy abcdefgilmnprst aeio aehinors aceipt elmnopst aeio`.split(/\s+/);

const COMMON_PAIR = new Uint8Array(26 * 26);
for (const [first, letters] of FOLLOWERS.entries())
  for (const letter of letters) COMMON_PAIR[first * 26 + letter.charCodeAt(0) - 97] = 1;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isLower = (code: number): boolean => code >= 97 && code <= 122;
const placeInAlphabet = (code: number): number => (code | 32) - 97;

/**
 * The share of a text's neighbouring letters and digits that would go together in a word or a number. It is about 0.3
 * for a generated key and over 0.7 for an identifier. Entropy cannot tell those two apart at such lengths.
 */
function wordiness(text: string): number {
  let pairs = 0;
  let natural = 0;
  for (let at = 1; at < text.length; at++) {
    const first = text.charCodeAt(at - 1);
    const second = text.charCodeAt(at);
    if (!(isLower(first) || isUpper(first) || isDigit(first))) continue;
    if (!(isLower(second) || isUpper(second) || isDigit(second))) continue;
    pairs++;
    if (isDigit(first) || isDigit(second)) natural += Number(isDigit(first) && isDigit(second));
    else if (isUpper(first) || isLower(second))
      natural += COMMON_PAIR[placeInAlphabet(first) * 26 + placeInAlphabet(second)] ?? 0;
    // The joint between two words of a camelCase name says nothing.
    else if (at > 2 && isLower(text.charCodeAt(at - 2)) && isLower(text.charCodeAt(at + 1))) natural += 0.5;
  }
  return pairs <= text.length / 2 ? 1 : natural / pairs;
}

/** Whether a token was generated rather than written. */
export function looksRandom(token: string): boolean {
  return wordiness(token.slice(0, 200)) < 0.52;
}

const HEX_OR_UUID = /(?=\d{0,40}[a-f])(?=[a-f]{0,40}\d)[\da-f]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Whether a token says nothing to a reader. That holds for hashes and ids as it does for keys. */
export function isOpaque(token: string): boolean {
  return token.length >= 16 && (HEX_OR_UUID.test(token) || looksRandom(token));
}
