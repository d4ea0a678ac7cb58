import { field } from '../calls/call.ts';
import type { Settings } from '../contract/settings.ts';
import { isRecord } from '../core/json.ts';
import { trim } from '../core/text.ts';
import { cleanJson, cleanText, isImage } from './clean.ts';

/** A tool's response as clean text, whichever of its shapes a hook or a transcript gave. */
export function outputOf(settings: Settings, response: unknown, keep: number): string {
  const text = textOf(response);
  return text === undefined
    ? trim(JSON.stringify(cleanJson(settings, response, keep)), keep)
    : cleanText(settings, text, keep);
}

/** Undefined for a shape that is best kept as JSON. */
function textOf(response: unknown): string | undefined {
  if (!isRecord(response)) return contentOf(response ?? '');
  if (isImage(response) || response.isImage === true) return '[image]';
  // An edit's input is its diff. The response only adds a copy of the whole file.
  if ('structuredPatch' in response || 'originalFile' in response || 'original_file' in response) return '';
  if ('stdout' in response) return [field(response, 'stdout'), field(response, 'stderr')].filter(Boolean).join('\n');
  if (isRecord(response.file)) return contentOf(response.file.content);
  return contentOf(response.content ?? response.result ?? response.text ?? response.filenames);
}

/** A string, or a list of strings and content blocks. */
function contentOf(content: unknown): string | undefined {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return undefined;
  const texts = content.map((block: unknown) => (isRecord(block) ? (isImage(block) ? '[image]' : block.text) : block));
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : undefined;
}
