// Finds a secret that a sentence gives away: "the password for staging is x", "x is the password", "log in as ann / x".
import type { Finder } from './cues.ts';
import type { Secrecy } from './names.ts';
import { lineAfter, lineBefore, matchAt, type Span } from './span.ts';
import {
  isCode,
  isGrammar,
  isPlaceholder,
  LOOK,
  lookOf,
  mayBePassword,
  namesSecret,
  valueAt,
  type Value,
} from './values.ts';

const INTRODUCES =
  /(?:\b(?:is|was|to|now|be|as|use|try|ist|lautet|es|est|it's|è)\b:?|[:=：是为はé은는—]| -(?= )|->) ?/g;
/** A password of letters alone: several words, or one too long to be a word. */
const SAID_IN_WORDS = /^ is:? ([a-z]{3,12}(?: [a-z]{3,12}){3,11}|[A-Za-z]{13,60})(?=[.,!]?(?:\s*$|(?<=[.,!]) ))/;
/** An app password. */
const IN_GROUPS = /[a-z]{4}(?: [a-z]{4}){3}(?![ -]?\w)/y;
const BEFORE_UNSPACED = /[!#-&(-~]{6,100}(?=[\p{sc=Hiragana}\p{sc=Han}\p{sc=Hangul}])/uy;
const IS_THE = /(\S{6,200}?)["'`]? (?:is|was|as) (?:the|my|our|your|its) (?:[\w-]+ ){0,3}$/;

function candidateAt(text: string, at: number): Value | undefined {
  // Languages without spaces go on right after it.
  const glued = matchAt(BEFORE_UNSPACED, text, at)?.[0];
  const value: Value | undefined = glued
    ? { text: glued, span: [at, at + glued.length], quoted: false }
    : valueAt(text, at);
  return value && !isPlaceholder(value.text) && !value.text.startsWith(' ') && (value.quoted || !isCode(value.text))
    ? value
    : undefined;
}

/** Looks through the sentence around a secret's name, which stands at `[start, end]`. */
export function mentionedSecret(text: string, [start, end]: Span, secrecy: Secrecy): Span | undefined {
  if (secrecy === 'possible') return undefined;
  const isSecret = (value: string): boolean =>
    lookOf(value) > LOOK.plain && (secrecy === 'password' || isLongMixture(value));

  const line = lineAfter(text, end, 80);
  const words = secrecy === 'password' && SAID_IN_WORDS.exec(line)?.[1];
  if (words && !words.split(' ').some(isGrammar))
    return [end + line.indexOf(words), end + line.indexOf(words) + words.length];
  INTRODUCES.lastIndex = 0;
  for (let said; /^(?:[,?]? \(?\p{L}|[是为は은는])/u.test(line) && (said = INTRODUCES.exec(line));) {
    if (/[.;{] /.test(line.slice(0, said.index))) break;
    const groups = secrecy === 'password' && matchAt(IN_GROUPS, text, end + INTRODUCES.lastIndex)?.[0];
    if (groups && !groups.split(' ').some(isGrammar)) return [IN_GROUPS.lastIndex - groups.length, IN_GROUPS.lastIndex];
    const value = candidateAt(text, end + INTRODUCES.lastIndex);
    if (!value) continue;
    if (/pin$/i.test(text.slice(start, end)) && /^\d{4,12}$/.test(value.text) && /^(?:is|to|now)/.test(said[0]))
      return value.span;
    const isAnswer = secrecy === 'password' && /^(?:is|to|was|be|try|it's|lautet|es|[:：是为はéè은는])/.test(said[0]);
    const isQuoted = value.quoted && text.charAt(value.span[1]) !== '`' && !namesSecret(value.text);
    if (isSecret(value.text) || (isAnswer && (isQuoted || /^\d{4,}$/.test(value.text) || mayBePassword(value.text))))
      return value.span;
  }

  const before = lineBefore(text, start, 120);
  const named = /(?:is|was|as) (?:the|my|our|your|its) /.test(before) && IS_THE.exec(before);
  const value = named && candidateAt(text, start - before.length + named.index);
  return value && (isSecret(value.text) || (secrecy === 'password' && mayBePassword(value.text)))
    ? value.span
    : undefined;
}

/** A sentence about a token mentions commits and identifiers too, so more is asked of a value there. */
function isLongMixture(value: string): boolean {
  return value.length >= 12 && /\d[A-Za-z].*\d/.test(value) && !/^[\da-f]{7,12}$|\//.test(value);
}

const USER_AND_PASSWORD =
  /(?:[\w.@+-]["'`]?(?: ?\/ ?|:| and | with |, )|@[\w.-]{1,60} |^[\w.]{1,60} (?=\S+\s*$))(?=[^\s/])/g;

/** Words alone count only after a sign, since `and` and `with` lead to ordinary words too. */
function isPaired(joint: string, value: string): boolean {
  return / \/ |@/.test(joint) ? mayBePassword(value) : lookOf(value) > LOOK.plain;
}

/** A user and a password, with no word for the password. */
export const logins: Finder = {
  cues: 'log in|login |login:|logged in|sign in|creds|account |account:|test user|credentials |credentials:'.split('|'),
  look(text, _, end, found) {
    const line = lineAfter(text, end, 100);
    USER_AND_PASSWORD.lastIndex = 0;
    for (let pair; (pair = USER_AND_PASSWORD.exec(line));) {
      const value = candidateAt(text, end + USER_AND_PASSWORD.lastIndex);
      const isPath =
        /[/(]\S*$/.test(line.slice(0, pair.index)) || /\/|@[\w-]+\.[a-z]|^[\da-f-]+$/.test(value?.text ?? '');
      if (value && !isPath && value.text.length >= 7 && isPaired(pair[0], value.text)) found.push(value.span);
    }
    return end + line.length;
  },
};

const RECOVERY_WORDS = /[^]{0,80}?(?<![\w ])[ \t]*((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?![\w ])/dy;

/** A wallet's twelve or more short words. */
export const recoveryPhrases: Finder = {
  cues: ['wallet', 'mnemonic', 'phrase', 'seed'],
  look(text, _, end, found) {
    const span = matchAt(RECOVERY_WORDS, text, end)?.indices?.[1];
    if (
      span &&
      text
        .slice(...span)
        .split(' ')
        .filter(isGrammar).length <= 2
    )
      found.push(span);
    return span?.[1] ?? end + 20;
  },
};
