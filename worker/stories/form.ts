// What a quotation's own form says of how well it stands alone. The patterns only choose among quotations, and conclude nothing.
import { PASTED_OUTPUT } from '../observer/local/prose.ts';
import { DEED } from '../observer/local/title.ts';
import { TASK } from '../observer/local/request.ts';
import { terms } from '../search-engine/terms.ts';
import type { Quote } from './quotes.ts';

/** It says what was wrong, and not what was done about it. */
export const CAUSE =
  /^(?:the )?(?:(?:bug|issue|problem) (?:was|is|occurred)\b|(?:root cause|problem|issue|bug|before)(?::| was))/i;

const PATTERNS = {
  deed: DEED,
  task: TASK,
  wish: /\b(?:i(?:['’]d| would) like|i want|we should|we need|can we|could we|let['’]s)\b/i,
  outcome: /\b(?:now|no longer|ha(?:s|ve) been|is complete)\b/i,
  fix: /\b(?:fix(?:ed|es)?|implemented|bug|new)\b/i,
  cause: CAUSE,
  circumstance: /\b(?:when|after|instead of|so|without|during|because)\b/i,
  chore:
    /\b(?:pass(?:es|ed|ing)?|lint(?:er|ing)?|compiles?|imports?|comments?|coverage|variable|unused|fields?|helper|constants?|struct|param(?:eter)?|function)\b/i,
  person: /\b(?:i|you|your|me|my)\b/i,
  advice: /^(?:try|run|note|test|one thing|before)\b|\b(?:should work|could|would|might|propos\w+|recommend\w*)\b/i,
  pronoun: /^(?:this|that|it) (?:is|was|ensures|means|should)\b/i,
  number: /\b\d+\b/,
  pasted: PASTED_OUTPUT,
  list: /;.*;/,
};
const CODE = /\S*(?:\w[._/]\w|[a-z][A-Z]|\(\)|[={}<>|])\S*/g;
/** A quotation with fewer terms is too short to say much. */
export const ENOUGH_TERMS = 5;

export type Form = Record<keyof typeof PATTERNS | 'code' | 'words' | 'short' | 'joined' | 'place', number>;

export function formOf({ text, statements, place }: Quote): Form {
  const prose = text.replace(CODE, '');
  const found = Object.entries(PATTERNS).map(([name, pattern]) => [name, Number(pattern.test(text))]);
  return {
    ...(Object.fromEntries(found) as Record<keyof typeof PATTERNS, number>),
    code: 1 - prose.length / text.length,
    words: Math.log1p(prose.length / 6),
    short: Math.max(0, ENOUGH_TERMS - terms(text).length),
    joined: Number(statements > 1),
    place: Math.log1p(place),
  };
}
