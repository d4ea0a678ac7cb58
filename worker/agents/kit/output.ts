import { isImage } from '../../text/clean.ts';
import { field, isRecord } from '../../text/json.ts';

/** A tool's response as text, if it is a string, content blocks or a usual wrapper of those. Else as it is. */
export function outputOf(response: unknown): unknown {
  if (!isRecord(response)) return contentOf(response ?? '') ?? response;
  if (isImage(response)) return '[image]';
  if ('stdout' in response) return [field(response, 'stdout'), field(response, 'stderr')].filter(Boolean).join('\n');
  return contentOf(response.content ?? response.result ?? response.text) ?? response;
}

/** A string, or a list of strings and content blocks. */
function contentOf(content: unknown): string | undefined {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return undefined;
  const texts = content.map((block: unknown) => (isRecord(block) ? (isImage(block) ? '[image]' : block.text) : block));
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : undefined;
}

/** The texts in a string, a block or a list of either. */
export function textsOf(content: unknown): string[] {
  return [content]
    .flat()
    .flatMap((block) => (isRecord(block) ? field(block, 'text') : typeof block === 'string' && block) || []);
}

/** Whether an exit code, as a number or as text, says that a command failed. */
export function isFailure(exitCode: unknown): boolean {
  return Boolean(Number(exitCode));
}
