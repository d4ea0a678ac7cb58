import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { statIfAny } from '../../core/files.ts';
import type { Naming } from '../kit/titles.ts';

const CODEX_FOLDER = /^.*(?=[\\/](?:archived_)?sessions[\\/])/;
const NAME = /"thread_name": ?("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")/u;

/** Codex appends a line to one index for each name that it gives a conversation. The last may be half written. */
export async function titleInIndex(rollout: string, sessionId: string): Promise<Naming | undefined> {
  const folder = CODEX_FOLDER.exec(rollout)?.[0];
  const path = folder && join(folder, 'session_index.jsonl');
  if (!path || !statIfAny(path)?.isFile()) return undefined;
  const index = await readFile(path);
  const at = index.lastIndexOf(JSON.stringify(sessionId));
  if (at === -1) return undefined;
  const end = index.indexOf('\n', at);
  const name = NAME.exec(index.toString('utf8', index.lastIndexOf('\n', at) + 1, end === -1 ? undefined : end))?.[1];
  return name ? { text: JSON.parse(name) as string, chosen: true } : undefined;
}
