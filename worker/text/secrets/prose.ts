// Finds a secret that a sentence gives away: "the password for staging is x", "x is the password", "log in as ann / x".
import type { Finder } from './cues.ts';
import type { Secrecy } from './names.ts';
import { lineAfter, lineBefore, type Span } from './span.ts';
import {
  isCode,
  isGrammar,
  isPassphrase,
  isPlaceholder,
  LOOK,
  lookOf,
  namesSecret,
  valueAt,
  type Value,
} from './values.ts';

const INTRODUCES = /(?:\b(?:is|was|to|now|be|as|use|try|ist|lautet|es|est|it's)\b:?|[:=：是为はé은는—]| -(?= )|->) ?/g;
/** A password of letters alone: several words, or one too long to be a word. */
const SAID_IN_WORDS = /^ is:? ([a-z]{4,12}(?: [a-z]{4,12}){3,11}|[A-Za-z]{13,60})(?=[.,!]?(?:\s*$|(?<=[.,!]) ))/;
const IS_THE = /(\S{6,200}?)["'`]? (?:is|was|as) (?:the|my|our|your|its) (?:[\w-]+ ){0,3}$/;

function candidateAt(text: string, at: number): Value | undefined {
  const value = valueAt(text, at);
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
  for (let said; /^(?: \(?\p{L}|[是为は은는])/u.test(line) && (said = INTRODUCES.exec(line));) {
    if (/[.;{] /.test(line.slice(0, said.index))) break;
    const value = candidateAt(text, end + INTRODUCES.lastIndex);
    if (!value) continue;
    const isAnswer = secrecy === 'password' && /^(?:is|to|was|lautet|es|[:：是は])/.test(said[0]);
    const isQuoted = value.quoted && text.charAt(value.span[1]) !== '`' && !namesSecret(value.text);
    if (isSecret(value.text) || (isAnswer && (isQuoted || /^\d{4,}$/.test(value.text) || isPassphrase(value.text))))
      return value.span;
  }

  const before = lineBefore(text, start, 120);
  const named = /(?:is|was|as) (?:the|my|our|your|its) /.test(before) && IS_THE.exec(before);
  const value = named && candidateAt(text, start - before.length + named.index);
  return value && isSecret(value.text) ? value.span : undefined;
}

/** A sentence about a token mentions commits and identifiers too, so more is asked of a value there. */
function isLongMixture(value: string): boolean {
  return value.length >= 12 && /\d[A-Za-z].*\d/.test(value) && !/^[\da-f]{7,12}$|\//.test(value);
}

const USER_AND_PASSWORD =
  /(?:[\w.@+-]["'`]?(?: ?\/ ?|:| and | with |, )|@[\w.-]{1,60} |^[\w.]{1,60} (?=\S+\s*$))(?=[^\s/])/g;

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
      if (value && !isPath && value.text.length >= 8 && lookOf(value.text) > LOOK.plain) found.push(value.span);
    }
    return end + line.length;
  },
};
