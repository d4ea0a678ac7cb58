// What a value looks like, apart from its name.
import { secrecyOf, wordsOf } from './names.ts';
import { isOpaque, looksRandom } from './randomness.ts';
import { matchAt, wordSet, type Span } from './span.ts';

/** How much a value looks like a secret by itself. The surer its name and syntax, the less is asked of it. */
export const LOOK = {
  /** Any literal. */
  plain: 1,
  /** Letters mixed with digits or signs, as in a password. */
  mixed: 2,
  /** Generated. */
  opaque: 3,
} as const;
export type Look = (typeof LOOK)[keyof typeof LOOK];

export interface Value {
  /** Without its quotes, and cut short if it is very long. */
  text: string;
  span: Span;
  quoted: boolean;
}

/** No more of a value is read until it is known to be a secret, since a long one may hold many more names. */
const LONGEST_JUDGED = 200;
const QUOTED =
  /(?:[bBrRuUNEL@]|u8)?(?:("""|''')\s{0,40}([^]{1,4000}?)\1|(\\{1,3}["']|&quot;)([^\n]{0,4000}?)\3|(["'`])((?:\\.|[^\n\\]){0,4000}?)\5|(?:“|„|« ?|「|(?<=; ?(?:PWD|[Pp]wd|[Pp]assword)=)\{(?![{%]))([^\n”“»」}]{0,400}?)(?:[”“」}]| ?»))/dy;
/** It ends at a space, a quote, an escaped line break, a closing tag, or the next field of a query or connection string. */
const BARE = /["']?((?:(?!\\[nr"]|<\/|\)?\]\(|[&;,] ?[\w. -]{1,30}=|&amp;)[^\s"'`，。]){1,200})/dy;

/** Reads the literal that starts here. */
export function valueAt(text: string, at: number): Value | undefined {
  const quoted = matchAt(QUOTED, text, at)?.indices;
  const span = quoted ? (quoted[2] ?? quoted[4] ?? quoted[6] ?? quoted[7]) : matchAt(BARE, text, at)?.indices?.[1];
  if (!span) return undefined;
  const [start] = span;
  let [, end] = span;
  if (!quoted && end - start < LONGEST_JUDGED) while (end > start && ',;:.)]}\\'.includes(text.charAt(end - 1))) end--;
  return {
    text: text.slice(start, Math.min(end, start + LONGEST_JUDGED)),
    span: [start, end],
    quoted: Boolean(quoted),
  };
}

const REST_OF_WORD = /[^\s"'`\\]*/y;

/** The whole of a secret, of which `valueAt` may have read only the start. */
export function wholeValue(text: string, [start, end]: Span): Span {
  return [start, end - start === LONGEST_JUDGED ? end + (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0) : end];
}

const REFERENCE =
  /^(?:\\?\$[{(]|\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)$|[#%]?\{[{%]|[#%]?\{[\w.()[\]!:]*\}?$|<[^>]*>?$|<%|%\w+%$|%[(\w.+#-]{0,20}\)?[a-z]$|\[(?:redacted|private|image|…|filtered|hidden)|(?:op|vault|env|file|arn|ref\+\w+|secretref|sha\d+):|@Microsoft\.KeyVault|![A-Za-z]+$|:[a-z_]+$|%s:%s$|-----BEGIN [A-Z ]*-*$|-----BEGIN$|[~^]?\d+\.\d+\.\d+$)/;
const STAND_IN =
  /^[\W_]*$|^(?:[\w-]{0,16}[_-])?(?:[xX]{3}|\*{3}|•{3})[xX*•_.-]*$|(?:\.\.\.|…)$|^(?:your|insert|replace|enter)[\s_-]|[_-]here$|^\[?(?:redacted|placeholder|changeme|change[_-]me|example|todo|tbd)\]?$/i;
/** Words of languages and settings, which are no one's password. */
const KEYWORDS =
  wordSet(`str string text number int integer bool boolean byte bytes any unknown object void null nil none
  undefined true false yes no on off await new required optional include omit same-origin bearer basic default empty hidden
  enabled disabled inherit always never auto prompt read write function lambda async not n/a varchar`);

/** Whether it is a variable, a template or a stand-in: something that says where a secret would go. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || STAND_IN.test(value) || KEYWORDS.has(value.toLowerCase());
}

const USUAL_OBJECT =
  /^(?:this|self|cls|process|os|req|request|env|ENV|config|cfg|conf|settings|args|props|opt\w*|var|local|data|secrets|params)\??\./;
const CALL_OR_INDEX = /^[\w$.?:!>-]{1,80}[([<{](?:$|[A-Za-z_$*&.\s,:=()[\]<>|?-]*\d{0,3}$)/;
const WORDY_CALL = /^[A-Za-z_$][a-z_]{2}[\w$.]{0,80}[([][^!@#%^]*$/;
const OPERATOR_FIRST = /^(?:[=>:{[(|/~]|[&*!@-]+[A-Za-z_.-]*(?:$|[([])|\.\.?\/|\$\w+(?:->|\[))/;
const IDENTIFIER = /^[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*[!?]?$/;

/** Whether a value without quotes is an expression. */
export function isCode(value: string): boolean {
  if (OPERATOR_FIRST.test(value))
    return /[._]|[a-z]\(|\[:|^.[A-Za-z]+\d*$(?<!^!.*)/.test(value) || lookOf(value) === LOOK.plain;
  return USUAL_OBJECT.test(value) || CALL_OR_INDEX.test(value) || (WORDY_CALL.test(value) && !/^\w*\d/.test(value));
}

export function isIdentifier(value: string): boolean {
  return IDENTIFIER.test(value);
}

/** Whether it is itself the name of a secret, as `newPassword`, `user.token` and `API_KEY` are. */
export function namesSecret(value: string): boolean {
  const last = wordsOf(value).at(-1) ?? '';
  return (
    /^[A-Za-z_$.?>:]+$/.test(value) &&
    last.length <= 11 &&
    secrecyOf(last) !== undefined &&
    !/[A-Z]{3}[a-z]{3}/.test(value)
  );
}

const URL_OR_PATH =
  /^(?:[a-z+]{2,12}:\/\/|[.~]{0,2}\/[\w.-]+\/)|\.(?:json|ya?ml|pem|key|txt|[jt]sx?|py|go|md|com|org|io)(?::\d+)*$/;
/** Such as `utf8`, `sha256`, `v2.1` and `token1`. */
const TECHNICAL =
  /^(?:[A-Za-z_.-]*?(?:sha|md|utf|base|aes|rsa|[ehr]s|pbkdf|argon|oauth|u?int|float|ed|x|ipv|pkcs|\bv)[_-]?\d[\d.]*[A-Za-z_-]*|[A-Za-z_.]+\d|\d[\d.,:_T-]*[a-zA-Z]{0,5}|0x[\dA-Fa-f]{1,8}U?L{0,2}|(?:\\x[\da-f]{2}){1,4})$/i;

export function lookOf(value: string): Look {
  if (/\s/.test(value) || URL_OR_PATH.test(value)) return LOOK.plain;
  if (isOpaque(value)) return LOOK.opaque;
  const isMixed = value.length >= 6 && /[A-Za-z\p{Ll}]/u.test(value) && /\d|\p{L}[!@#$%^&*+~]+\p{L}/u.test(value);
  return isMixed && (!TECHNICAL.test(value) || /^(?:[A-Za-z]{6,}|[A-Z][a-z]{3,}[_.][A-Za-z]{3,})\d$/.test(value))
    ? LOOK.mixed
    : LOOK.plain;
}

const SMALL_WORDS =
  wordSet(`a an the is are was be to of for in on or and not no if it this that your you my with must should
  can cannot will has have from as by at when then than only never also still too`);

/** Whether a word is of the kind that holds a sentence together. Passphrases are made of nouns. */
export function isGrammar(word: string): boolean {
  return SMALL_WORDS.has(word.toLowerCase()) || /^[a-z]{3,}(?:ed|ing|ly|able|ive|ent|ary|ory|ous)$/.test(word);
}

/** Long words of English and of software, which nearly all have one of these beginnings or endings. */
const LONG_WORD =
  /^(?:un|under|inter|counter|every|some|any|auto|post|java|type|web|back|over|through|never)|(?:[st]ion|[ae]n(?:t|ce|cy)|ness|[il]ty|ies|etes|script|point|ible|al|ic|ful|less|ure|ate|i[sz]e|ter|ifier|[ts]or|ware|logy|graphy|name|word|text|space|holder|ship|ism|ist|ing)s?$/;

/** Several words in one: `copper-winter-badger`, or more letters than one word has. */
export function isPassphrase(value: string): boolean {
  const words = value.split(/[-_]/);
  const isLong =
    /^[a-z]{3,12}(?:[-_][a-z]{3,12}){2,}$|^[a-z]{15,}$/.test(value) ||
    (/^[a-z]{10,}$/.test(value) && !LONG_WORD.test(value));
  return isLong && !words.some((word) => isGrammar(word) || secrecyOf(word));
}

/** For a value in a password's place. With underscores alone, it is more likely a variable. */
export function mayBePassword(value: string): boolean {
  const isRandomLetters =
    /^(?=(?:[a-z]*[A-Z]){3})(?=(?:[A-Z]*[a-z]){2})[A-Za-z]{8,}$/.test(value) && looksRandom(value);
  return lookOf(value) > LOOK.plain || isRandomLetters || (isPassphrase(value) && !value.includes('_'));
}
