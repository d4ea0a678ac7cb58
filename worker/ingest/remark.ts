import { noteRemark } from '../conversations/messages.ts';
import { Core } from '../core/core.ts';
import { cleanText } from '../text/clean.ts';
import { trim } from '../text/text.ts';
import type { Ingested } from './admission.ts';

const LONGEST = 1500;

/** Keeps what the agent said before a call, where it often gives a cause or gives up an approach. Only a transcript has it. */
export function ingestRemark({ db, settings }: Core, call: Ingested, text: string): void {
  if (call.ok) noteRemark(db, call.id, trim(cleanText(settings, text).trim(), LONGEST));
}
