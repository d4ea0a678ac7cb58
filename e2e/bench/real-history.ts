import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CORPUS } from '../support/sandbox.ts';

/** CAIRN_HISTORY, a folder of Claude Code transcripts, or else history.tar.xz in CAIRN_CORPUS, unpacked below `top`. */
export function historyFolder(top: string): string {
  if (process.env.CAIRN_HISTORY) return process.env.CAIRN_HISTORY;
  if (!CORPUS) throw new Error('Set CAIRN_HISTORY to a folder of Claude Code transcripts.');
  execFileSync('tar', ['-xf', join(CORPUS, 'history.tar.xz'), '-C', top]);
  return join(top, 'history');
}
