// The syntax that leads from a name to its value, in any language or format.
import { GUTTER, lineBefore, matchAt, type Span } from './span.ts';
import { LOOK, lookOf, valueAt, type Value } from './values.ts';

const r = String.raw;
const SPACE = r`[ \t]{0,40}`;
const QUOTE = r`(?:\\{0,3}["'\x60]|&quot;)`;
/** What may close a name: its quote, a bracket, or Markdown's bold. */
const CLOSING = r`${QUOTE}?(?:\*\*|[\])]{1,2}|\}(?=  )|\[\d{0,4}\])?`;
const NEXT_LINE = r`(?:\r?\n|\\n)${GUTTER}`;
const TYPE = r`(?::${SPACE}[\w&'.<>[\]|?, ]{1,40}?| {1,20}(?:As )?(?:\[\]byte|[Ss]tring|text|N?VARCHAR\(\w{1,4}\)))`;
const OTHER_FIELDS = r`(?:${NEXT_LINE}(?:"?(?:[Tt]ype|[Dd]escription|sensitive)\b[^\n]{0,200}${NEXT_LINE}){0,3}|(?:"(?:[Tt]ype|sensitive)": ?[\w"]{1,40}, ?){1,2})?`;
const VALUE_FIELD = r`(?:--|<|${QUOTE})?(?:[Pp]arameter|secret-)?(?:[Vv]alue|default|content|string)${QUOTE}?`;

/** After one of these the value is the name's beyond doubt. They are tried in order. */
const ASSIGNS = [
  // name: DB_PASSWORD / value: x, <add key="Password" value="x">, variable "password" { default = "x" }
  r`${QUOTE}?(?:</\w{1,12}>|:(?= ?\{))?[ ,{>]{0,4}${OTHER_FIELDS}${VALUE_FIELD}${SPACE}[:=> ]${SPACE}`,
  // apiKey: string = 'x'
  r`${TYPE}${SPACE}=(?![=>]|(?<! =)[A-Za-z])${SPACE}`,
  // The value on the next line: a block, a literal, or one word with a digit.
  r`${CLOSING}${SPACE}:${SPACE}[|>][+-]?${NEXT_LINE}`,
  r`${CLOSING}${SPACE}[:=]${SPACE}[(\\]?${NEXT_LINE}(?=${QUOTE}[^\n:]{1,400}$)`,
  r`${CLOSING}${SPACE}:${SPACE}${NEXT_LINE}(?=[^\s:\d]{0,200}\d[^\s:]{0,400}$)`,
  r`(?<=^Password):${SPACE}\r?\n(?=[a-z-]{10,60}\r?$)`,
  // env.TOKEN || 'x', password == 'x'
  r`${CLOSING}${SPACE}(?:\|\||\?\?|\?:|\bor\b|[!=]==?)${SPACE}(?=${QUOTE})`,
  // ENV.fetch('PASSWORD') { 'x' }, env::var("PASSWORD").unwrap_or("x")
  r`${QUOTE}\)(?: \{ |\.(?:unwrap_or|[oO]rElse|getOrElse|or)\()(?=${QUOTE})`,
  // A field of a multipart form.
  r`(?<=form-data; name="[^\n]{1,80})"(?:\r?\n|\\r\\n){2}`,
  // Every plain assignment, and a shell's default.
  r`${CLOSING}${SPACE}(?::-(?! )|=>|<-|[:?+]?=(?!=)|:(?!:)|：|%3D)(?:\*\*)?${SPACE}`,
  // <password>x</password>, <string name="api_key">x</string>
  r`(?: [\w:]{1,20}="[^"\n]{0,200}"){0,3}>(?:<!\[CDATA\[)?(?=[^\n<]{1,400}</)`,
  r`${QUOTE}>(?=[^\n<]{1,400}</(?:string|entry|item|env|param|prop))`,
  // getByLabel('Password').fill('x')
  r`${QUOTE}\]?["']?\){1,3}\.(?:fill|type|send_?[Kk]eys)\(`,
];
/** After these it may as well be the next item or word: setPassword("x"), ("PASSWORD", "x"), | password | x |, --password x */
const FOLLOWS = r`${CLOSING}(?:\(|${SPACE}[,|→│]${SPACE}|[ \t]{1,40})`;
const LINK = new RegExp(`(${ASSIGNS.join('|')})|${FOLLOWS}`, 'my');

/** What may stand before a literal: `[]byte(`, `SecretStr(`, a list's bracket, a header's scheme, a router's cipher. */
const WRAPPER =
  /(?:new )?(?:\[\]byte|[\w.:]{0,30}(?:[Ss]tr(?:ing)?|Literal|Secret\w{0,12}|Some|from|of|[Bb]ytes|decode\w{0,6}|[Pp]tr))\((?=["'])|\[ ?(?=["'][^"'\n]{0,40}\d)|(?:Bearer|Basic|Token) |[057] (?=\S{1,200}$)/my;
/** A key that is written as a list of bytes. */
const BYTES =
  /(?:[\w.[\]]{0,30}\(?[[{]|b(?=["']))[\s"']{0,40}((?:(?:0x|\\x)[\dA-Fa-f]{2}[\s,]{0,40}){16,512}|(?:\d{1,3}, ?){15}(?:(?:\d{1,3}, ?){16}){0,3}\d{1,3}(?=\]))/dy;
/** In `label("Password: ", x)` the quote after the name ends a string, and what follows it is code. */
const AFTER_STRING = /^(?:[\s,)+;]|\.\w+\()/;

export interface Linked {
  link: string;
  assigns: boolean;
  value: Value;
  isBytes: boolean;
}

/** The value that the name which ends here leads to. */
export function linkedValue(text: string, nameEnd: number): Linked | undefined {
  const match = matchAt(LINK, text, nameEnd);
  if (!match) return undefined;
  const [link, assignment] = match;
  const at = nameEnd + link.length;
  const bytes = matchAt(BYTES, text, at)?.indices?.[1];
  const value = bytes
    ? { text: '', span: bytes, quoted: false }
    : valueAt(text, at + (matchAt(WRAPPER, text, at)?.[0].length ?? 0));
  // A generated key may start with any sign, but has no space.
  if (!value || (value.quoted && AFTER_STRING.test(value.text) && !/^\S{32}/.test(value.text))) return undefined;
  return { link, assigns: assignment !== undefined, value: toItsEnd(text, link, value), isBytes: Boolean(bytes) };
}

const UP_TO_TAG = /[^\n<]{1,400}?(?=(?:\]\]>)?<\/)/y;
const WHOLE_LINE = /[^\r\n]{1,400}/y;
const UP_TO_QUOTE = /[^\n"=]{1,200}(?=")/y;
const UP_TO_SEMICOLON = /[^\s;"']{1,200}(?=;\w)/y;

/** Where the syntax marks a value's end, the value may hold any sign before that. */
function toItsEnd(text: string, link: string, value: Value): Value {
  const [start] = value.span;
  const end = value.quoted ? undefined : markedEnd(text, link, start);
  const whole = end && matchAt(end, text, start)?.[0];
  return whole && whole.length > value.text.length
    ? { text: whole, span: [start, start + whole.length], quoted: true }
    : value;
}

function markedEnd(text: string, link: string, start: number): RegExp | undefined {
  if (/(?:(?<!=)>|CDATA\[)$/.test(link)) return UP_TO_TAG;
  if (/:\s*[|>][+-]?\s|^"\r?\n/.test(link)) return WHOLE_LINE;
  if (link !== '=') return undefined;
  // As in Environment="PASSWORD=two words".
  if (/="[A-Z_]{1,60}=$/.test(lineBefore(text, start, 64))) return UP_TO_QUOTE;
  return /;\w{1,20}=$/.test(lineBefore(text, start, 24)) ? UP_TO_SEMICOLON : undefined;
}

const JOINED = new RegExp(r`["']${SPACE}[+\\.]?(?:${NEXT_LINE})?\+?${SPACE}(?=["'])`, 'y');
const LISTED = new RegExp(
  r`["']?(?:,${SPACE}(?:${NEXT_LINE})?(?=["'][^\n"']{1,400}["'](?!:))|\r?\n${SPACE}- (?![\w-]{1,80}:))`,
  'y',
);

/** Finds the further literals of a secret that is written in pieces, or the rest of a list. Gives the place where they end. */
export function findFurtherValues(text: string, from: number, isList: boolean, found: Span[]): number {
  const joint = isList ? LISTED : JOINED;
  let at = from;
  while (matchAt(joint, text, at)) {
    const value = valueAt(text, joint.lastIndex);
    if (!value || lookOf(value.text) === LOOK.plain) break;
    found.push(value.span);
    at = value.span[1];
  }
  return at;
}
