// Functions and commands that deal in secrets. Any argument of theirs that looks like one is taken for one.
import type { Finder } from './cues.ts';
import { eachMatch, lineAfter, matchAt } from './span.ts';
import { isPlaceholder, LOOK, lookOf, mayBePassword } from './values.ts';

/** An email address, a media type or the name of an algorithm. */
const ORDINARY = /@[\w-]+\.[a-z]|^[a-z]+\/|^(?:aes|sha|rsa|des|ecd|hmac|chacha|secp|prime)|[{(]/i;

/** `opens` must match where a cue ends, and the first group of each match of `argument` after it is judged. */
function argumentsOf(cues: string, opens: RegExp, argument: RegExp, holds: (value: string) => boolean): Finder {
  return {
    cues: cues.split('|'),
    look(text, _, end, found) {
      if (!matchAt(opens, text, end)) return 0;
      const from = opens.lastIndex;
      const line = lineAfter(text, from, 300);
      eachMatch(argument, line, ({ 0: whole, 1: value = '', index }) => {
        const start = from + index + whole.lastIndexOf(value);
        if (holds(value) && !isPlaceholder(value) && !ORDINARY.test(value)) found.push([start, start + value.length]);
      });
      return from + line.length;
    },
  };
}

const CALL = /(?!or(?!iz))\w{0,30}\((?!\))/y;
const LITERAL = /["']([^"']*)["']/g;
const AFTER_LITERAL = /["'], ?["']([^"']*)["'](?=\)|\s*$)/g;

export const callsAndCommands = [
  argumentsOf(
    'crypt|cipher|auth|login|signin|hmac|superuser|create_user|cookieparser|btoa',
    CALL,
    LITERAL,
    (value) => lookOf(value) >= LOOK.mixed,
  ),
  // In these a passphrase is no route or label: it follows a user's name, or is the only argument of auth().
  argumentsOf(
    'auth|login|signin|password|_pw|bind_s|certificate',
    /\w{0,30}[( ](?=[^\n]{0,100}["'], ?["'])/y,
    AFTER_LITERAL,
    mayBePassword,
  ),
  argumentsOf('.auth(|:auth(', /(?=["'])/y, LITERAL, mayBePassword),
  argumentsOf('client(|api(|algoliasearch(|wallet(', /(?=["'])/y, LITERAL, (value) => lookOf(value) === LOOK.opaque),
  argumentsOf(
    'secrets set |secret set |kv put |config:set |create secret ',
    /(?:)/y,
    /(?<!--[\w-]{1,40})\w=["']?([^\s"'=]+=*)(?!\S*\w)/g,
    mayBePassword,
  ),
];
