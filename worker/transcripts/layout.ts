import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Paths } from '../core/paths.ts';
import { readBytes } from './lines.ts';
import type { Transcript } from './reader.ts';

export interface Root {
  path: string;
  agent: Transcript['agent'];
}

/** The folders in which the agents write their transcripts. */
export function rootsOf({ claudeConfig, codexHome }: Paths): Root[] {
  return [
    { path: join(claudeConfig, 'projects'), agent: 'claude' },
    { path: join(codexHome, 'sessions'), agent: 'codex' },
  ];
}

/** The roots, and the folder to which Codex moves what the user archives. */
export function historyFolders(paths: Paths): string[] {
  return [...rootsOf(paths).map(({ path }) => path), join(paths.codexHome, 'archived_sessions')];
}

export function isTranscriptName(path: string): boolean {
  return /\.jsonl(?:\.zst)?$/i.test(path);
}

/** A file or folder that Claude Code keeps beside a transcript. It may well look like a transcript or a note. */
export function isCompanion(name: string): boolean {
  return /^(?:tool-results|model-calls)$|\.(?:meta\.json|jsonl\.record)$/.test(name);
}

/** How much of a file's start is enough to tell what it is. */
export const START_BYTES = 65_536;

/** For a subagent's own file, where its parent's transcript would be. */
export function parentOf(path: string): string | undefined {
  if (!isSubagent(path)) return undefined;
  const nested = /^(.+)[\\/]subagents[\\/]/.exec(path)?.[1];
  if (nested) return `${nested}.jsonl`;
  const sessionId = /"sessionId": ?"([\w-]+)"/.exec(readBytes(path, 0, 4096).toString())?.[1];
  return sessionId && !isSubagent(sessionId) ? join(dirname(path), `${sessionId}.jsonl`) : undefined;
}

/**
 * Files are read in the order of these keys: oldest first, so that an original comes before its forks and owns the
 * history that they share, and subagents last, when it is known which turns are private.
 */
export function readingOrder(path: string, start: Buffer): string {
  const field = start.indexOf('"timestamp"');
  const began = field === -1 ? undefined : /\d{4}-[^"]+/.exec(start.toString('latin1', field, field + 60))?.[0];
  const { mtime, birthtime } = statSync(path);
  return `${Number(isSubagent(path))} ${began ?? mtime.toISOString()} ${birthtime.toISOString()}`;
}

function isSubagent(path: string): boolean {
  return basename(path).startsWith('agent-');
}
