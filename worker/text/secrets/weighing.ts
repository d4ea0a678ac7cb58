// Weighs a name, its syntax and its value together. The surer the first two, the less is asked of the value.
import type { Linked } from './links.ts';
import { LONGEST_NAME, NAME_CUES, secrecyOf, wordsOf, type Secrecy } from './names.ts';
import type { Span } from './span.ts';
import {
  isCode,
  isGrammar,
  isIdentifier,
  isPassphrase,
  isPlaceholder,
  LOOK,
  lookOf,
  mayBePassword,
  namesSecret,
  type Look,
} from './values.ts';

interface Assignment extends Linked {
  name: string;
  secrecy: Secrecy;
  /** The line up to the name, and the line after the value. */
  before: string;
  after: string;
}

const ASKED: Record<Secrecy, { assigns: Look; follows: Look }> = {
  password: { assigns: LOOK.plain, follows: LOOK.mixed },
  secret: { assigns: LOOK.plain, follows: LOOK.mixed },
  likely: { assigns: LOOK.mixed, follows: LOOK.opaque },
  possible: { assigns: LOOK.opaque, follows: LOOK.opaque },
};

const SHELL_VARIABLE = /^[A-Z\d_]*(?:_KEY|TOKEN|PASS|_SALT|_AUTH)(?:_?\d+)?$/;
const HAS_CUE = new RegExp(NAME_CUES.join('|'), 'i');
const SHORT_PASSWORD = /^\W*(?:pass|pwd?)\W*$/i;
const NUMERIC_NAME = /pin$|otp$/i;
const LINE_START = /^[\s\d→+-]*$/;

/** Where the secret is, if the value is one. */
export function secretIn(assignment: Assignment): Span | undefined {
  const { name, value, assigns, isBytes } = assignment;
  if (isBytes) return value.span;
  if (isPlaceholder(value.text)) return undefined;
  if (isChosenWords(assignment)) return value.span;
  const asked = assigns ? askedWhenAssigned(assignment) : askedWhenFollowed(assignment);
  if (!value.quoted) return bareSecret(assignment, asked);
  return isLiteralSecret(name, value.text, asked) ? value.span : undefined;
}

/** A passphrase after a password's name, however short the name and whatever stands between them. */
function isChosenWords({ name, secrecy, link, before, after, value: { text, quoted } }: Assignment): boolean {
  const isVerb = /^[Pp]ass$/.test(name) && !/[:=]/.test(link);
  const namesPassword = secrecy === 'password' || (SHORT_PASSWORD.test(name) && !isVerb);
  const mayBeCode = !quoted && (/^[,)(.]\S|^[,;)]\s*$/.test(after) || / =|[,(]\s*$/.test(link));
  // As in `password guidelines`, unless a user or a network was named before.
  const isNounPhrase =
    link === ' ' &&
    !quoted &&
    /^password$/i.test(name) &&
    /^[a-z]{1,14}$/.test(text) &&
    !/\b(?:with|user|login|connect)\b|-u /.test(before);
  const isNextItem = quoted && link.includes(',') && !name.startsWith('-');
  return (
    namesPassword && !mayBeCode && !isNextItem && !isNounPhrase && lookOf(text) === LOOK.plain && mayBePassword(text)
  );
}

/** Whether the value of a field in structured data is a secret. */
export function isSecretField(name: string, value: string): boolean {
  const secrecy = name.length <= LONGEST_NAME && HAS_CUE.test(name) && secrecyOf(name);
  const start = value.slice(0, 200);
  if (!secrecy || isPlaceholder(start)) return false;
  return isLiteralSecret(
    name,
    start,
    SHELL_VARIABLE.test(name) || /token$/i.test(name) || (SHORT_PASSWORD.test(name) && mayBePassword(start))
      ? LOOK.plain
      : ASKED[secrecy].assigns,
  );
}

function askedWhenAssigned({ name, secrecy, link, value: { text, quoted } }: Assignment): Look {
  const isOdbcPassword = /^[Pp]wd$/.test(name) && !text.includes('/');
  if ((link === '=' && SHELL_VARIABLE.test(name)) || NUMERIC_NAME.test(name) || isOdbcPassword) return LOOK.plain;
  // A parser's tokens are short words in small letters, and are not set in a query string or on a command line.
  const isParsers = quoted || link !== '=' ? !/^(?:[A-Za-z_-]{12,}|[A-Z]{6,})$/.test(text) : text.length <= 3;
  if (/token$/i.test(name) && !isParsers) return LOOK.plain;
  return secrecy === 'possible' && /^[A-Z\d]*_[A-Z\d_]*$/.test(name) ? LOOK.mixed : ASKED[secrecy].assigns;
}

function askedWhenFollowed(assignment: Assignment): Look {
  const { name, secrecy, before, link, value } = assignment;
  if (link === ' ' && name.startsWith('-')) return /token$/i.test(name) ? LOOK.plain : ASKED[secrecy].assigns;
  if (link === ' ' && (/^(?:pwd?|PASS)$/.test(name) || (name === 'pass' && /user|login/i.test(before))))
    return LOOK.mixed;
  const isSure =
    secrecy === 'password' || secrecy === 'secret' || (SHELL_VARIABLE.test(name) && value.text.length >= 16);
  return isSure && setsValue(assignment) ? LOOK.plain : ASKED[secrecy].follows;
}

/** Whether a space, a comma or a bracket stands for an assignment here. */
function setsValue({ name, before, after, link, value }: Assignment): boolean {
  const isCapitals = name === name.toUpperCase();
  // ENV DB_PASSWORD x, and a line of a server's configuration: requirepass x
  if (!value.quoted) {
    const isDirective =
      LINE_START.test(before) && after.trim() === '' && /^(?:\w+pass|\w+pw|masterauth|password)$/.test(name);
    return (
      /\b(?:ENV|ARG|setx?|setenv|SetEnv|set -\w+) $/.test(before) ||
      (isDirective && (name !== 'password' || value.text.length >= 10))
    );
  }
  // setPassword("x")
  if (link === '(') return /(?:^|\.)(?:set|with)|\.password$/i.test(name);
  // define('DB_PASSWORD', 'x'), fill('#password', 'x')
  if (link.includes(','))
    return /\(\s?["']#?$/.test(before) && (isCapitals || /(?:set|put|add|fill|type)\w*\(/i.test(before));
  // PASSWORD 'x', #define API_KEY "x", :password "x"
  return (
    /^["']? +$/.test(link) && (isCapitals || link.startsWith('"') || LINE_START.test(before) || before.endsWith(':'))
  );
}

function isLiteralSecret(name: string, value: string, asked: Look): boolean {
  const look = lookOf(value.replace(/^(?:Bearer|Basic|Token) /, ''));
  if (look > LOOK.plain) return look >= asked;
  if (NUMERIC_NAME.test(name)) return /^\d{4,}$/.test(value);
  return asked === LOOK.plain && !isLabel(name, value);
}

/** Whether a string only speaks of the secret: `ACCESS_TOKEN = 'access_token'`, `password: 'Enter your password'`. */
function isLabel(name: string, value: string): boolean {
  // A template, an address, a path, or the name of a variable.
  if (/\$\{|\{\{|^(?:https?:\/|[.~]{0,2})\/|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return true;
  const words = wordsOf(value);
  if (value.includes(' ')) {
    const isSentence =
      /^\p{Lu}(?:\D*$|[^]{32})/u.test(value) &&
      (/[.:?]$/.test(value) || words.some((word) => isGrammar(word) || secrecyOf(word)));
    return isSentence || words.some((word) => /^(?:password|required|invalid|must|please)$/.test(word));
  }
  const ownWords = wordsOf(name);
  const valueWords = wordsOf(value.replace(/^x-/i, ''));
  return valueWords.length > 0 && !/\d/.test(value) && valueWords.every((word) => ownWords.includes(word));
}

/** Without quotes, `token = await refresh()` and `password: string` are code, and `TOKEN=abc` is not. */
function bareSecret(assignment: Assignment, asked: Look): Span | undefined {
  const { name, link, value, after } = assignment;
  if (asked === LOOK.plain && link === '=' && name === name.toUpperCase() && !/^[,)]/.test(after))
    return shellSecret(assignment);
  const look = lookOf(value.text);
  if (look < asked || isCode(value.text) || (link.includes(',') && value.text.includes('='))) return undefined;
  if (look === LOOK.plain) return plainSecret(assignment);
  const isMember = look === LOOK.mixed && isIdentifier(value.text) && value.text.includes('.') && /^[,;)]/.test(after);
  return isMember ? undefined : value.span;
}

function shellSecret({ secrecy, before, after, value: { text, span } }: Assignment): Span | undefined {
  const isPathOrCount = /^(?:[.~]{0,2}\/[\w.-]+\/[\w./-]*|\d{1,3})$/.test(text) && lookOf(text) === LOOK.plain;
  if (isPathOrCount && secrecy !== 'password') return undefined;
  // On a line of its own the value may hold any sign, or be an app password in groups of four.
  const rest = /^(?:export)?$/.test(before.trim()) ? /^(?:\S*|(?: [a-z]{4}){3})(?=\r?$)/.exec(after)?.[0] : '';
  return [span[0], span[1] + (rest?.length ?? 0)];
}

/** A plain word is a secret only where it cannot be a variable, a type or the start of a sentence. */
function plainSecret({
  name,
  secrecy,
  link,
  assigns,
  before,
  after,
  value: { text, span },
}: Assignment): Span | undefined {
  const spanIf = (holds: boolean): Span | undefined => (holds ? span : undefined);
  if (/^\d+$/.test(text)) return spanIf(text.length >= 4);
  if (NUMERIC_NAME.test(name) || namesSecret(text) || isLabel(name, text)) return undefined;
  if (!assigns) return spanIf(!isGrammar(text) && !/^(?:[A-Z_]+|flags?|options?|arguments?)$/.test(text));
  // An element's text, or a shell's default.
  if ((link.endsWith('>') && !link.endsWith('=>')) || before.endsWith('${')) return span;
  // A keyword argument ends in a comma or a bracket.
  if (link === '=') return spanIf(!(isIdentifier(text) && /^(?:,(?!\S)|\))/.test(after)));

  const isDeclaration =
    /\b(?:const|let|var|val)\W$/.test(before) || /^(?:self|this)\./.test(name) || /:=|=>|\w *=/.test(link);
  if (isDeclaration) return undefined;
  if (/^\s*(?:$|#|\\n)/.test(after))
    return spanIf(secrecy === 'password' ? !/^(?:the|an?|is)$/.test(text) : text.length >= 8);
  if (secrecy !== 'password' || isGrammar(text)) return undefined;

  const phrase = /^(?: [a-z]+){2,}(?=\r?$)/.exec(after)?.[0];
  if (phrase && !phrase.split(' ').some(isGrammar)) return [span[0], span[1] + phrase.length];
  if (after.startsWith(' ')) return spanIf(/^(?:[a-z]{10,}|[A-Z]{6,})$/.test(text) || isPassphrase(text));
  const isInSentence = /\w,? \(?$/.test(before) && !/[{=]|\w\(/.test(before);
  return spanIf(isInSentence && /^[a-z]{6,}$/.test(text));
}
