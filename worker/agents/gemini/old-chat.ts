// Older versions keep a chat as one JSON document, which is rewritten at each change. Only an import reads those.
import { hash } from 'node:crypto';
import { globSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { parse, Refusal } from '../../contract/rpc.ts';
import { readTextIfAny } from '../../core/files.ts';
import { upwards } from '../../projects/paths.ts';
import { MAX_LINE_BYTES } from '../kit/lines.ts';
import { projectOf } from './layout.ts';

const chatSchema = z.looseObject({ projectHash: z.string(), messages: z.array(z.unknown()) });

/** A JSON string that is an absolute path. */
const PATH = /(?<=")(?:\/|[A-Za-z]:\\\\)(?:[^"\\\n]|\\\\){1,1000}(?=")/g;
const MOST_PATHS = 2000;

export function oldChatsIn(folder: string): string[] {
  return globSync('tmp/*/chats/session-*.json', { cwd: folder }).map((path) => join(folder, path));
}

export function isOldChat(start: Buffer, path: string): boolean {
  return /\.json$/i.test(path) && /^\s*\{[^]*"projectHash"\s*:/.test(start.toString());
}

/** The lines that today's Gemini CLI would make of it, with the project's folder in the first. */
export function linesOfOldChat(path: string, needsFolder: boolean): string | undefined {
  if (!/\.json$/i.test(path)) return undefined;
  if (statSync(path).size > MAX_LINE_BYTES) throw new Refusal(`It is larger than ${MAX_LINE_BYTES / 1e6} MB.`);
  const text = readTextIfAny(path) ?? '';
  const { messages, ...header } = parse(chatSchema, jsonIn(text));
  const cwd = projectOf(path) ?? folderWithHash(header.projectHash, path, text);
  if (!cwd && needsFolder)
    throw new Refusal(
      'It does not say which project it is of, and that may be an excluded one. Start gemini in that project once, and import again.',
    );
  return [{ ...header, cwd }, ...messages].map((record) => `${JSON.stringify(record)}\n`).join('');
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message would quote the text.
    throw new Refusal('It is not valid JSON.', { cause: error });
  }
}

/** A chat names its project only by a hash, which is tried on the folders that it and Gemini's settings mention. */
function folderWithHash(projectHash: string, path: string, text: string): string | undefined {
  const lists = ['projects.json', 'trustedFolders.json'].map((name) =>
    readTextIfAny(join(dirname(path), '../../..', name)),
  );
  const mentioned = [...new Set([...lists, text].join().match(PATH))].slice(0, MOST_PATHS);
  const folders = new Set(mentioned.flatMap((one) => [...upwards(one.replaceAll('\\\\', '\\'))]));
  return [...folders].find((folder) => hash('sha256', folder) === projectHash);
}
