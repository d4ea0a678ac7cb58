// tmp/PROJECT/.project_root              the project's folder
// tmp/PROJECT/chats/session-TIME-ID8.jsonl
// tmp/PROJECT/chats/ID/AGENT.jsonl       a subagent of the conversation ID
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readTextIfAny } from '../../core/files.ts';
import { folderIn, type Profile } from '../kit/profiles.ts';

export const geminiFolder = (profile: Profile): string => join(folderIn(profile, 'GEMINI_CLI_HOME', ''), '.gemini');

export function mayHoldHistory([, folder = 'chats', ...deeper]: string[]): boolean {
  return folder === 'chats' && deeper.length < 2;
}

export function isSubagent(path: string): boolean {
  return basename(dirname(dirname(path))) === 'chats' && !basename(path).startsWith('session-');
}

/** Undefined for a file that was taken out of Gemini's folder. */
export function projectOf(path: string): string | undefined {
  const chats = dirname(isSubagent(path) ? dirname(path) : path);
  return readTextIfAny(join(chats, '../.project_root'))?.trim();
}

/** Each resume makes a further, empty file with the same id, so the first is the one. */
export function parentOf(path: string): string | undefined {
  if (!isSubagent(path)) return undefined;
  const chats = dirname(dirname(path));
  const ending = `-${basename(dirname(path)).slice(0, 8)}.jsonl`;
  const name = readdirSync(chats)
    .sort()
    .find((file) => file.endsWith(ending));
  return name && join(chats, name);
}
