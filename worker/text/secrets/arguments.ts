// Functions and commands that deal in secrets. Any argument of theirs that looks like one is taken for one.
import type { Finder } from './cues.ts';
import { eachMatch, lineAfter, matchAt } from './span.ts';
import { isPlaceholder, LOOK, lookOf, type Look } from './values.ts';

/** An email address, a media type or the name of an algorithm. */
const ORDINARY = /@[\w-]+\.[a-z]|^[a-z]+\/|^(?:aes|sha|rsa|des|ecd|hmac|chacha|secp|prime)|[{(]/i;

/** `opens` must match where a cue ends, and the first group of each match of `argument` after it is judged. */
function argumentsOf(cues: string, opens: RegExp, argument: RegExp, asked: Look): Finder {
  return {
    cues: cues.split('|'),
    look(text, _, end, found) {
      if (!matchAt(opens, text, end)) return 0;
      const from = opens.lastIndex;
      const line = lineAfter(text, from, 300);
      eachMatch(argument, line, ({ 0: whole, 1: value = '', index }) => {
        const start = from + index + whole.lastIndexOf(value);
        if (lookOf(value) >= asked && !isPlaceholder(value) && !ORDINARY.test(value))
          found.push([start, start + value.length]);
      });
      return from + line.length;
    },
  };
}

const CALL = /(?!or(?!iz))\w{0,20}\((?!\))/y;
const LITERAL = /["']([^"']*)["']/g;

export const callsAndCommands = [
  argumentsOf('crypt|cipher|auth|login|signin|hmac|superuser|create_user|cookieparser|btoa', CALL, LITERAL, LOOK.mixed),
  argumentsOf('client(|api(|algoliasearch(|wallet(', /(?=["'])/y, LITERAL, LOOK.opaque),
  argumentsOf(
    'secrets set |secret set |kv put |config:set |create secret ',
    /(?:)/y,
    /\w=["']?([^\s"'=]+=*)(?!\S*\w)/g,
    LOOK.mixed,
  ),
];
