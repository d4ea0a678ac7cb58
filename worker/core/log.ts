import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { reasonOf } from '../contract/rpc.ts';
import type { Settings } from '../contract/settings.ts';

type Level = Settings['logLevel'];

/** Ids, counts and codes only: captured text never goes into a log. */
type Fields = Record<string, string | number | boolean | null | undefined>;

export interface Log extends Record<Level, (event: string, fields?: Fields) => void> {
  /** An unexpected error, by its name, code and stack frames. Its message could quote captured text. */
  bug(error: unknown): void;
}

const LEVELS: Level[] = ['debug', 'info', 'warn', 'error'];
const ROTATE_BYTES = 5_000_000;

/** Writes JSON lines to cairn.log, and keeps one full file before it as cairn.1.log. */
export function fileLog(folder: string, threshold: () => Level): Log {
  const path = join(folder, 'cairn.log');
  const at =
    (level: Level) =>
    (event: string, fields?: Fields): void => {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(threshold())) return;
      try {
        const size = statSync(path, { throwIfNoEntry: false })?.size;
        if (size === undefined) mkdirSync(folder, { recursive: true, mode: 0o700 });
        else if (size > ROTATE_BYTES) renameSync(path, join(folder, 'cairn.1.log'));
        appendFileSync(path, `${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
      } catch (error) {
        // A full disk must not turn every log line into a crash.
        console.error(`Cannot write ${path}: ${reasonOf(error)}`);
      }
    };
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    bug(thrown) {
      const error: NodeJS.ErrnoException = thrown instanceof Error ? thrown : new Error();
      const frames = (error.stack ?? '').replace(error.message, '').split('\n').slice(1, 9);
      at('error')('unexpected error', { name: error.name, code: error.code, stack: frames.join('\n') });
    },
  };
}
