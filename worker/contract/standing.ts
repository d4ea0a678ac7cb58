import type { Memory } from './memory.ts';

type Standing = Pick<Memory, 'kind' | 'type' | 'author' | 'quote' | 'edited' | 'pinned'>;

/** A rule is in the user's own words: quoted from a prompt, or written or edited by hand. */
export function isRule({ type, quote, author, edited }: Standing): boolean {
  return type === 'preference' && (quote !== null || author === 'user' || edited);
}

/**
 * Nothing vouches for it: format 1's patterns drew it from wording, or a model took something for a rule that the
 * user never typed. It can be searched for, and is never given unasked.
 */
export function isGuess({ kind, type, author, quote, edited, pinned }: Standing): boolean {
  if (kind !== 'observation' || quote !== null || edited || pinned) return false;
  return author === 'local' || (type === 'preference' && author !== 'user' && author !== 'agent');
}

/** The user said it, wrote it or has vouched for it. */
export function isUsersOwn(memory: Standing | undefined): boolean {
  return memory !== undefined && (isRule(memory) || memory.author === 'user' || memory.edited || memory.pinned);
}
