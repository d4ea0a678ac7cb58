import { stripVTControlCharacters } from 'node:util';
import type { Settings } from '../contract/settings.ts';
import { isRecord } from './json.ts';
import { isSecretName, REDACTED, redactSecrets } from './redact.ts';
import { stripTags } from './strip-tags.ts';
import { trim } from './text.ts';

/** How many characters are kept of each kind of text. */
export const KEEP = { text: 100_000, input: 64_000, output: 32_000, read: 2000 };

type Policy = Pick<Settings, 'redactSecrets'>;

const INLINE_DATA = /data:[\w/+.-]{1,80};base64,[\w+/=]{100}[\w+/=]*/g;
const MAX_DEPTH = 16;

/** Every string passes through here before it is written: tags, then secrets, then length. */
export function cleanText(policy: Policy, text: string, keep = KEEP.text): string {
  const { stripped } = stripTags(text.includes('\u001b') ? stripVTControlCharacters(text) : text);
  const plain = stripped.replace(INLINE_DATA, '[image]');
  return trim(policy.redactSecrets ? redactSecrets(plain) : plain, keep).toWellFormed();
}

/** Cleans every string of a JSON value, and keeps about `keep` characters of it in all. */
export function cleanJson(policy: Policy, json: unknown, keep: number): unknown {
  let left = keep;
  const cleanString = (text: string): string => {
    const cleaned = cleanText(policy, text, Math.max(left / 2, 200) >>> 0);
    left -= cleaned.length;
    return cleaned;
  };
  const walk = (value: unknown, depth: number): unknown => {
    left -= 4;
    if (typeof value === 'string') return cleanString(value);
    if (typeof value !== 'object' || value === null) return value;
    if (isImage(value)) return '[image]';
    if (depth === MAX_DEPTH) return '[… nested value cut …]';
    const all: [number | string, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    const kept: [string, unknown][] = [];
    for (const [key, inner] of all) {
      if (left <= 0) {
        kept.push(['…', `[… ${all.length - kept.length} entries cut …]`]);
        break;
      }
      if (typeof key === 'number') kept.push(['', walk(inner, depth + 1)]);
      else
        kept.push([
          cleanString(key),
          policy.redactSecrets && typeof inner !== 'object' && typeof inner !== 'boolean' && isSecretName(key)
            ? REDACTED
            : walk(inner, depth + 1),
        ]);
    }
    return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  };
  return walk(json, 0);
}

export function cleanInput(policy: Policy, input: Record<string, unknown>): Record<string, unknown> {
  const cleaned = cleanJson(policy, input, KEEP.input);
  return isRecord(cleaned) ? cleaned : { input: cleaned };
}

export function isImage(value: object): boolean {
  return (
    'type' in value &&
    ['image', 'input_image', 'pdf', 'document'].includes(value.type as string) &&
    ['source', 'data', 'file', 'image_url'].some((carrier) => carrier in value)
  );
}

/** A tool's output as text. JSON is cleaned string by string, since a private span or a key may hold escapes. */
export function cleanOutput(policy: Policy, output: unknown, keep: number): string {
  return typeof output === 'string'
    ? cleanText(policy, output, keep)
    : trim(JSON.stringify(cleanJson(policy, output, keep)), keep);
}
