import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parse, reasonOf, Refusal } from '../contract/rpc.ts';
import { readTextIfAny, writeWhole } from '../core/files.ts';
import type { Paths } from '../core/paths.ts';

const entries = z.record(z.string(), z.unknown()).optional();
const schema = z.looseObject({ enabledPlugins: entries, extraKnownMarketplaces: entries });
type ClaudeSettings = z.output<typeof schema>;

const settingsFile = ({ claudeConfig }: Paths): string => join(claudeConfig, 'settings.json');

/** The user's settings before Cairn was connected. Empty if there was no such file. */
const copyFile = ({ data }: Paths): string => join(data, 'claude-settings-before.json');

export function readClaudeSettings(paths: Paths): ClaudeSettings {
  return read(settingsFile(paths));
}

export function keepClaudeSettings(paths: Paths): void {
  const file = settingsFile(paths);
  writeWhole(copyFile(paths), existsSync(file) ? readFileSync(file) : '');
}

/**
 * Claude Code's own commands reformat the file and leave empty sections behind. This takes those out, and if the
 * user has changed nothing since connecting, brings back the very bytes. It writes in place, as the file may be a link.
 */
export function restoreClaudeSettings(paths: Paths): void {
  const [file, copy] = [settingsFile(paths), copyFile(paths)];
  if (!existsSync(copy)) return;
  const [before, now] = [read(copy), read(file)];
  const leftBehind = schema.keyof().options.filter((key) => !before[key] && isDeepStrictEqual(now[key], {}));
  const tidied = Object.fromEntries(
    Object.entries(jsonOf(file) as object).filter(([key]) => !leftBehind.some((section) => section === key)),
  );
  if (isDeepStrictEqual(tidied, before)) {
    const bytes = readFileSync(copy);
    if (bytes.length > 0) writeFileSync(file, bytes);
    else rmSync(file, { force: true });
  } else if (leftBehind.length > 0) writeFileSync(file, `${JSON.stringify(tidied, null, 2)}\n`);
  rmSync(copy);
}

function read(path: string): ClaudeSettings {
  try {
    return parse(schema, jsonOf(path));
  } catch (error) {
    throw new Refusal(`${path} is not valid: ${reasonOf(error)}`, { cause: error });
  }
}

function jsonOf(path: string): unknown {
  return JSON.parse(readTextIfAny(path)?.trim() || '{}');
}
