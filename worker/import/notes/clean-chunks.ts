import { Refusal } from '../../contract/rpc.ts';
import type { Settings } from '../../contract/settings.ts';
import { decode } from '../../core/files.ts';
import { cleanText } from '../../text/clean.ts';
import { keyOf } from '../../text/text.ts';
import { chunksOf } from './chunks.ts';

const MAX_CHUNKS = 5000;

/** Clean text by its key, in the file's order. */
export type Chunks = Map<string, string>;

export function cleanChunks(bytes: Uint8Array, policy: Pick<Settings, 'redactSecrets'>): Chunks {
  // The whole file is cleaned first, since a private span or a key may run across headings.
  const chunks = chunksOf(cleanText(policy, decode(bytes), Infinity));
  if (chunks.length > MAX_CHUNKS)
    throw new Refusal(`It has more than ${MAX_CHUNKS} sections, the limit for a notes file.`);
  return new Map(chunks.map((chunk) => [keyOf(chunk), chunk]));
}
