// Finds a value by the secret's name that stands before it, in any syntax.
import type { Finder } from './cues.ts';
import { mentionedSecret } from './prose.ts';
import { isTwoWordName, NAME_CUES, secrecyOf, wordsOf, type Secrecy } from './names.ts';
import { GUTTER, lineAfter, lineBefore, matchAt, wordSet, type Span } from './span.ts';
import {
  isCode,
  isIdentifier,
  isPlaceholder,
  LOOK,
  lookOf,
  namesSecret,
  valueAt,
  wholeValue,
  type Look,
  type Value,
} from './values.ts';

const LONGEST_NAME = 80;
const REST_OF_NAME = /[\w-]{0,80}/y;
/** Most cues are the middle of some other word, as in `author` and `inside`. That is quick to rule out. */
const MID_WORD =
  /(?<=[a-z])(?!(?:w(?:or)?d|wort|phrase|code|entials?|nature|[cs]e|orization|e|d|s|key|token|pass|pwd?)?(?![a-z]))[a-z]/y;

const SPACE = '[ \\t]{0,40}';
const QUOTE = String.raw`(?:\\{0,3}["'\x60]|&quot;)`;
const CLOSING = String.raw`${QUOTE}?(?:\*\*|[\])]{1,2}|\[\d{0,4}\])?`;
const TYPE = String.raw`(?::${SPACE}[\w&'.<>[\]|?, ]{1,40}?| {1,20}(?:As )?(?:\[\]byte|[Ss]tring|text|N?VARCHAR\(\w{1,4}\)))`;
const NEXT_LINE = String.raw`(?:\r?\n|\\n)${GUTTER}`;

/**
 * The ways in which a name leads to its value, in the order that they are tried.
 * - `assigns`: the value is the name's beyond doubt.
 * - `follows`: it may be, or it may be the next item or word.
 */
const LINKS: [pattern: string, kind: 'assigns' | 'follows'][] = [
  // name: DB_PASSWORD / value: x, <add key="Password" value="x">, variable "password" { default = "x" }
  [
    String.raw`${QUOTE}?(?:</\w{1,12}>)?[ ,{>]{0,4}(?:${NEXT_LINE}(?:(?:type|description|sensitive)\b[^\n]{0,200}${NEXT_LINE}){0,3})?(?:--|<|${QUOTE})?(?:[Pp]arameter|secret-)?(?:[Vv]alue|default|content|string)${QUOTE}?${SPACE}[:=> ]${SPACE}`,
    'assigns',
  ],
  // apiKey: string = 'x'
  [`${TYPE}${SPACE}=(?![=>])${SPACE}`, 'assigns'],
  // password: | and the value on the next line
  [
    String.raw`${CLOSING}${SPACE}(?::${SPACE}[|>][+-]?${NEXT_LINE}|[:=]${SPACE}[(\\]?${NEXT_LINE}(?=${QUOTE}[^\n:]{1,400}$)|:${SPACE}${NEXT_LINE}(?=[^\s:]{0,400}\d[^\s:]{0,400}$))`,
    'assigns',
  ],
  // ${DB_PASSWORD:-x}, env.TOKEN || 'x', and every plain assignment
  [
    String.raw`${CLOSING}${SPACE}(?::-(?! )|(?:\|\||\?\?|\?:|\bor\b|[!=]==?)${SPACE}(?=${QUOTE})|=>|<-|[:?+]?=(?!=)|:(?!:)|：|%3D)(?:\*\*)?${SPACE}`,
    'assigns',
  ],
  // <password>x</password>
  [String.raw`(?: [\w:]{1,20}="[^"\n]{0,40}"){0,3}>(?:<!\[CDATA\[)?(?=[^\n<]{1,400}</)`, 'assigns'],
  // getByLabel('Password').fill('x'), <string name="api_key">x</string>
  [
    String.raw`${QUOTE}(?:\]?["']?\)+\.(?:fill|type|send_?[Kk]eys)\(|>(?=[^\n<]{1,400}</(?:string|entry|item|env|param\w*|prop\w*)>))`,
    'assigns',
  ],
  // setPassword("x"), define('DB_PASSWORD', 'x'), | password | x |, --password x
  [String.raw`${CLOSING}(?:\(|${SPACE}[,|→│]${SPACE}|[ \t]{1,40})`, 'follows'],
];
const LINK = new RegExp(LINKS.map(([pattern]) => `(${pattern})`).join('|'), 'ym');
/** What may stand around a literal: `[]byte(`, `SecretStr(`, a list's bracket, or the scheme of a header. */
const WRAPPER =
  /(?:new )?(?:\[\]byte|[\w.:]{0,30}(?:[Ss]tr(?:ing)?|Secret\w{0,12}|Some|from|of|[Bb]ytes|decode\w{0,6}|[Pp]tr))\((?=["'])|\[ ?(?=["'][^"'\n]{0,40}\d)|(?:Bearer|Basic|Token) |[057] (?=\S+$)/my;
/** A key that is written as a list of bytes. */
const BYTES = /(?:[\w.[\]]{0,30}\(?[[{]|b(?=["']))[\s"']{0,40}((?:(?:0x|\\x)[\dA-Fa-f]{2}[\s,]{0,40}){16,512})/dy;
/** What joins a literal to more of the same secret, or to the next one of a list. */
const JOINED = new RegExp(String.raw`["']${SPACE}[+\\.]?(?:${NEXT_LINE})?\+?${SPACE}(?=["'])`, 'y');
const LISTED = new RegExp(
  String.raw`["']?(?:,${SPACE}(?:${NEXT_LINE})?(?=["'][^\n"']{1,400}["'](?!:))|\r?\n${SPACE}- (?![\w-]+:))`,
  'y',
);

/** What is asked of a value, for a name that is assigned and for one that is only followed. */
const ASKED: Record<Secrecy, { assigns: Look; follows: Look }> = {
  password: { assigns: LOOK.plain, follows: LOOK.mixed },
  secret: { assigns: LOOK.plain, follows: LOOK.mixed },
  likely: { assigns: LOOK.mixed, follows: LOOK.opaque },
  possible: { assigns: LOOK.opaque, follows: LOOK.opaque },
};

const SMALL_WORDS = wordSet(`a an the is are was be to of for in on or and not no if it this that your you my with must
  should can cannot will has have from as by at when`);

interface Named {
  name: string;
  secrecy: Secrecy;
  /** The line up to the name, and what leads from the name to the value. */
  before: string;
  link: string;
  assigns: boolean;
}

export const assignments: Finder = {
  cues: NAME_CUES,
  look(text, cueStart, cueEnd, found) {
    if (matchAt(MID_WORD, text, cueEnd)) return 0;
    const end = cueEnd + (matchAt(REST_OF_NAME, text, cueEnd)?.[0].length ?? 0);
    const start = startOfName(text, cueStart);
    const name = text.slice(start, end);
    const secrecy = secrecyOf(withWordBefore(text, start, name));
    // Test runners print `PASS: TestName`.
    if (!secrecy || (name === 'PASS' && text.charAt(end) !== '=')) return end;

    const span = linkedSecret(text, { name, secrecy, start, end }) ?? mentionedSecret(text, [start, end], secrecy);
    if (!span) return end;
    const whole = wholeValue(text, span);
    found.push(whole);
    return Math.max(
      end,
      findFurtherParts(text, whole[1], name.endsWith('s') || name.endsWith('S') ? LISTED : JOINED, found),
    );
  },
};

function withWordBefore(text: string, start: number, name: string): string {
  const word = name.length <= 6 && text.charAt(start - 1) === ' ' && /\w*(?= $)/.exec(lineBefore(text, start, 14))?.[0];
  return word && isTwoWordName(word, name) ? `${word} ${name}` : name;
}

/** Gives the place up to which it has read. */
function findFurtherParts(text: string, from: number, joint: RegExp, found: Span[]): number {
  let at = from;
  for (
    let value;
    matchAt(joint, text, at) && (value = valueAt(text, joint.lastIndex)) && lookOf(value.text) > LOOK.plain;
  ) {
    found.push(value.span);
    at = value.span[1];
  }
  return at;
}

/** A name runs back over dots too, since `api.key` and `cache.key` differ. */
function startOfName(text: string, hintAt: number): number {
  let start = hintAt;
  while (start > hintAt - LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The `n` of an escaped line break is no part of it.
  return text.charAt(start - 1) === '\\' && start < hintAt ? start + 1 : start;
}

function linkedSecret(
  text: string,
  { name, secrecy, start, end }: { name: string; secrecy: Secrecy; start: number; end: number },
): Span | undefined {
  const link = matchAt(LINK, text, end);
  if (!link) return undefined;
  const at = end + link[0].length;
  const value = valueAt(text, at + (matchAt(WRAPPER, text, at)?.[0].length ?? 0));
  const bytes = matchAt(BYTES, text, at)?.indices?.[1];
  if (bytes) return bytes;
  if (!value || isPlaceholder(value.text)) return undefined;

  const before = lineBefore(text, start, 60);
  // In `label("Password: ", x)` the quote after the name ends a string, and starts none.
  if (value.quoted && /^(?:[\s,)+;]|\[[\w^]-|\.\w+\()/.test(value.text)) return undefined;
  const named = { name, secrecy, before, link: link[0], assigns: link.at(-1) === undefined };
  if (value.quoted) return isLiteralSecret(name, value.text, askedOf(named, value)) ? value.span : undefined;
  return bareSecret(named, value, lineAfter(text, value.span[1], 200));
}

function askedOf({ name, secrecy, before, link, assigns }: Named, { quoted, text }: Value): Look {
  const isSure = secrecy === 'password' || secrecy === 'secret';
  const isCapitals = name === name.toUpperCase();
  if (assigns) {
    if (link === '=' && isVariableOfShell(name)) return LOOK.plain;
    if (/pin$|otp$/i.test(name) || (name === 'Pwd' && link === '=')) return LOOK.plain;
    if (
      /token$/i.test(name) &&
      ((link === '=' && !quoted && text.length > 3) ||
        /^[A-Za-z-]{12,}$/.test(text) ||
        (quoted && /^[A-Z]{6,}$/.test(text)))
    )
      return LOOK.plain;
    return isCapitals && secrecy === 'possible' && name.includes('_') ? LOOK.mixed : ASKED[secrecy].assigns;
  }
  if (link === ' ' && name.startsWith('-')) return ASKED[secrecy].assigns;
  if (/^(?:requirepass|masterauth|bindpw|rootpw|auth_pass)$/.test(name) && before.trim() === '') return LOOK.plain;
  // PASSWORD 'x', #define API_KEY "x", setPassword("x"), ENV DB_PASSWORD x
  const setsIt = quoted
    ? link === '('
      ? /(?:^|\.)(?:set|with)|\.password$/i.test(name)
      : isCapitals && link.trim() === ''
    : /\b(?:ENV|ARG|setx?|setenv|SetEnv|set -\w+) $/.test(before);
  // define('DB_PASSWORD', 'x')
  const isFirstArgument =
    quoted &&
    link.includes(',') &&
    /\(\s?["']#?$/.test(before) &&
    (isCapitals || /(?:set|put|add|fill|type)\w*\(/i.test(before));
  return isSure && (setsIt || isFirstArgument) ? LOOK.plain : ASKED[secrecy].follows;
}

function isVariableOfShell(name: string): boolean {
  return /^[A-Z\d_]*(?:_KEY|TOKEN|PASS|_SALT|_AUTH)(?:_?\d+)?$/.test(name);
}

/** Whether the value of a field in structured data is a secret. */
export function isSecretField(name: string, value: string): boolean {
  const secrecy = name.length <= LONGEST_NAME && secrecyOf(name);
  if (!secrecy || isPlaceholder(value)) return false;
  return isLiteralSecret(
    name,
    value.slice(0, 300),
    isVariableOfShell(name) || /token$/i.test(name) ? LOOK.plain : ASKED[secrecy].assigns,
  );
}

function isLiteralSecret(name: string, value: string, asked: Look): boolean {
  const look = lookOf(value.replace(/^(?:Bearer|Basic|Token) /, ''));
  if (look > LOOK.plain) return look >= asked;
  if (/pin$|otp$/i.test(name)) return /^\d{4,}$/.test(value);
  return asked === LOOK.plain && !isLabel(name, value);
}

/** Whether a string only speaks of the secret: `ACCESS_TOKEN = 'access_token'`, `password: 'Enter your password'`. */
function isLabel(name: string, value: string): boolean {
  if (/\$\{|\{\{|^(?:https?:\/|[.~]{0,2})\/|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return true;
  const words = wordsOf(value);
  if (value.includes(' '))
    return (
      /^\p{Lu}.*[.:?]$/u.test(value) ||
      words.some((word) => /^(?:password|required|invalid|must|please)$/.test(word)) ||
      (/^\p{Lu}/u.test(value) && words.some((word) => SMALL_WORDS.has(word) || secrecyOf(word)))
    );
  const ownWords = wordsOf(name);
  return (
    words.length > 0 &&
    !/\d/.test(value) &&
    words.every((word) => word === 'x' || ownWords.includes(word)) &&
    value !== 'x'
  );
}

/** Without quotes, `token = await refresh()` and `password: string` are code, and `TOKEN=abc` is not. */
function bareSecret(named: Named, value: Value, after: string): Span | undefined {
  const { name, secrecy, link, before, assigns } = named;
  const asked = askedOf(named, value);
  const isShell = link === '=' && name === name.toUpperCase() && !/^[,)]/.test(after);
  if (isShell && asked === LOOK.plain) {
    if (
      /^(?:[.~]{0,2}\/[\w.-]+\/[\w./-]*|\d{1,3})$/.test(value.text) &&
      lookOf(value.text) === LOOK.plain &&
      secrecy !== 'password'
    )
      return undefined;
    // On a line of its own the value may hold any sign, or be an app password in groups of four.
    const rest = /^(?:export)?$/.test(before.trim()) ? /^(?:\S*|(?: [a-z]{4}){3})(?=\r?$)/.exec(after)?.[0] : '';
    return [value.span[0], value.span[1] + (rest?.length ?? 0)];
  }
  if (isCode(value.text) || (link.includes(',') && value.text.includes('='))) return undefined;

  const look = lookOf(value.text);
  if (look < asked) return undefined;
  if (look > LOOK.plain)
    return look === LOOK.mixed && isIdentifier(value.text) && value.text.includes('.') && /^[,;)]/.test(after)
      ? undefined
      : value.span;

  // What is left is a plain word, which is a secret only where it cannot be a variable or the start of a sentence.
  if (/^\d+$/.test(value.text)) return value.text.length >= 4 ? value.span : undefined;
  if (
    /pin$|otp$/i.test(name) ||
    namesSecret(value.text) ||
    isLabel(name, value.text) ||
    SMALL_WORDS.has(value.text.toLowerCase())
  )
    return undefined;
  if (!assigns) return /^(?:[A-Z_]+|flags?|options?|arguments?)$/.test(value.text) ? undefined : value.span;
  if (link.endsWith('>') || link.endsWith(':-')) return value.span;
  if (link === '=') return /^[,)]/.test(after) && isIdentifier(value.text) ? undefined : value.span;
  if (/\b(?:const|let|var|val|self|this)\W$/.test(before) || /^(?:self|this)\./.test(name) || /:=|=.*=|=>/.test(link))
    return undefined;
  if (/^\s*(?:$|#|\\n)/.test(after)) return secrecy === 'password' || value.text.length >= 8 ? value.span : undefined;
  const phrase = secrecy === 'password' && /^(?: [a-z]+){2,}(?=\r?$)/.exec(after)?.[0];
  return phrase && !phrase.split(' ').some((word) => SMALL_WORDS.has(word))
    ? [value.span[0], value.span[1] + phrase.length]
    : undefined;
}
