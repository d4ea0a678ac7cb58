// What the agent must have before it may change memory.
import * as z from 'zod';
import type { Memory } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import { isRule } from '../contract/standing.ts';
import { latestTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { mayQuoteExcluded } from '../ingest/agent-words.ts';
import { findQuote, type Quote } from '../memory/rules.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { putOnRecord, type Recipient } from '../recall/recipient.ts';
import { cleanText } from '../text/clean.ts';
import { lookUp, type refSchema } from './refs.ts';

export const quoteSchema = z.string().max(2000).optional();

/** Gives the caller's project, if there is a caller. */
export function admitWriting(core: Core, caller: Recipient | undefined): number | undefined {
  if (caller?.offRecord || isKeptOut(core, { capturedAt: core.clock.now() }))
    throw new Refusal(
      'Not saved: the user has paused capture or made this turn private, or Cairn is closed and cannot tell.',
    );
  const turn = caller && latestTurn(core.db, caller.sessionId);
  if (turn && mayQuoteExcluded(core, turn.id))
    throw new Refusal('Not saved: your latest work touched a project that the user has excluded from Cairn.');
  return caller && putOnRecord(core, caller);
}

export function requireQuote(core: Core, caller: Recipient | undefined, words: string): Quote {
  const found = caller && findQuote(core.db, caller.sessionId, cleanText(core.settings, words));
  // The name of a slash command is not part of what the user said with it.
  if (found) return { ...found, quote: found.quote.replace(/^\/cairn:\w+\s+/, '') };
  throw new Refusal(
    'Nothing was changed: the user did not type those words in this conversation. Copy them exactly, or leave out quote.',
  );
}

/** A memory that the agent may replace or retire. For a rule, that takes later words of the user's. */
export function changeable(core: Core, ref: z.output<typeof refSchema>, quote: Quote | undefined): Memory {
  const memory = lookUp(core, ref)?.memory;
  if (!memory) throw new Refusal(`There is no memory ${ref}.`);
  const { id, pinned, edited, author } = memory;
  if (pinned || edited || author === 'user')
    throw new Refusal(`The user wrote, edited or pinned memory ${id}, so only the user can change it.`);
  if (isRule(memory) && (!quote || quote.at < memory.at))
    throw new Refusal(`Memory ${id} is a rule of the user's. Pass the later words in which they changed it as quote.`);
  return memory;
}
