import { basename, dirname, join } from 'node:path';
import { readBytes } from '../../core/files.ts';

/** A file or folder that Claude Code keeps beside a transcript, or the folder of claude-mem's observer. It may well look like a transcript or a note. */
export function isCompanion(name: string): boolean {
  return /^(?:tool-results|model-calls)$|claude-mem-observer-sessions$|\.(?:meta\.json|jsonl\.record)$/.test(name);
}

/** For a subagent's own file, where its parent's transcript would be. */
export function parentOf(path: string): string | undefined {
  if (!isSubagent(path)) return undefined;
  const nested = /^(.+)[\\/]subagents[\\/]/.exec(path)?.[1];
  if (nested) return `${nested}.jsonl`;
  const sessionId = /"sessionId": ?"([\w-]+)"/.exec(readBytes(path, 0, 4096).toString())?.[1];
  return sessionId && !isSubagent(sessionId) ? join(dirname(path), `${sessionId}.jsonl`) : undefined;
}

export function isSubagent(path: string): boolean {
  return basename(path).startsWith('agent-');
}
