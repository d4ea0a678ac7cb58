import { stripVTControlCharacters } from 'node:util';
import type { Settings } from '../contract/settings.ts';
import { field, isRecord } from './json.ts';
import { REDACTED, redactPart } from './redact.ts';
import { isSecretField } from './secrets/weighing.ts';
import type { Source } from './secrets/files.ts';
import { stripTags } from './strip-tags.ts';
import { trim } from './text.ts';

/** How many characters are kept of each kind of text. */
export const KEEP = { text: 100_000, input: 64_000, output: 32_000, read: 2000 };

type Policy = Pick<Settings, 'redactSecrets'>;

const INLINE_DATA = /data:[\w/+.-]{1,80};base64,[\w+/=]{100}[\w+/=]*/g;
/** Too short and too plain to hold anything that is removed. */
const PLAIN_KEY = /^[a-z_]{1,15}$/;
const MAX_DEPTH = 16;

/** Every string passes through here before it is written: tags, then secrets and length. Only what is kept is searched. */
export function cleanText(policy: Policy, text: string, keep = KEEP.text, source?: Source): string {
  const plain = plainText(text, '[private]');
  const redacted = (start: number, end: number): string => redactPart(plain, [start, end], source);
  return trim(plain, keep, policy.redactSecrets ? redacted : undefined).toWellFormed();
}

/** Without terminal codes, hidden elements and inline images. `mark` stands where a private element was. */
export function plainText(text: string, mark: string): string {
  const { stripped } = stripTags(text.includes('\u001b') ? stripVTControlCharacters(text) : text, mark);
  return stripped.includes(';base64,') ? stripped.replace(INLINE_DATA, '[image]') : stripped;
}

/** The note that stands for the end of a list or an object. That end may be such a note itself. */
export function entriesCut(count: number, last: unknown): string {
  const [, earlier = 1] = (typeof last === 'string' && /^\[… (\d+) entries cut …\]$/.exec(last)) || [];
  return `[… ${count - 1 + Number(earlier)} entries cut …]`;
}

/** Cleans every string of a JSON value, and keeps about `keep` characters of it in all. */
export function cleanJson(policy: Policy, json: unknown, keep: number, source?: Source): unknown {
  let left = keep;
  const cleanString = (text: string, from?: Source): string => {
    const cleaned = cleanText(policy, text, Math.floor(Math.max(left / 2, 200)), from);
    left -= cleaned.length;
    return cleaned;
  };
  const cleanKey = (key: string): string => {
    if (!PLAIN_KEY.test(key)) return cleanString(key);
    left -= key.length;
    return key;
  };
  const walk = (value: unknown, name: string, depth: number): unknown => {
    left -= 4;
    const isScalar = typeof value === 'string' || typeof value === 'number';
    if (isScalar && policy.redactSecrets && isSecretField(name, String(value))) return REDACTED;
    if (typeof value === 'string') return cleanString(value, name.endsWith('path') ? undefined : source);
    if (typeof value !== 'object' || value === null) return value;
    if (isImage(value)) return '[image]';
    if (depth === MAX_DEPTH) return '[… nested value cut …]';
    const all: [number | string, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    const kept: [string, unknown][] = [];
    for (const [key, inner] of all) {
      if (left <= 0) {
        kept.push(['…', entriesCut(all.length - kept.length, all.at(-1)?.[1])]);
        break;
      }
      kept.push([typeof key === 'number' ? '' : cleanKey(key), walk(inner, nameOf(value, key, name), depth + 1)]);
    }
    return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  };
  return walk(json, '', 0);
}

/** What a value is called: by its key, by the flag before it, or by a field beside it as in `{ name, value }`. */
function nameOf(holder: object, key: number | string, holdersName: string): string {
  if (Array.isArray(holder)) {
    const before: unknown = holder[Number(key) - 1];
    return typeof before === 'string' && before.startsWith('--') ? before : holdersName;
  }
  const isContent = isRecord(holder) && /^(?:value|text)$/i.test(String(key));
  return isContent ? field(holder, 'name', 'Name', 'key', 'Key', 'element', 'selector') || holdersName : String(key);
}

export function cleanInput(policy: Policy, input: Record<string, unknown>, source?: Source): Record<string, unknown> {
  const cleaned = cleanJson(policy, input, KEEP.input, source);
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
export function cleanOutput(policy: Policy, output: unknown, keep: number, source?: Source): string {
  return typeof output === 'string'
    ? cleanText(policy, output, keep, source)
    : trim(JSON.stringify(cleanJson(policy, output, keep, source)), keep);
}

/** Stored JSON, redacted again string by string. It is the same text if nothing was found. */
export function redactJson(json: string, source?: Source): string {
  const value: unknown = JSON.parse(json);
  const redacted = JSON.stringify(cleanJson({ redactSecrets: true }, value, Infinity, source));
  return redacted === JSON.stringify(value) ? json : redacted;
}
