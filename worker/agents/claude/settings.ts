import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parse, reasonOf, Refusal } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { readTextIfAny, writeWhole } from '../../core/files.ts';
import { inLayout, jsonOf, layoutOf } from '../kit/json-layout.ts';

const entries = z.record(z.string(), z.unknown()).optional();
const schema = z.looseObject({ enabledPlugins: entries, extraKnownMarketplaces: entries });
type ClaudeSettings = z.output<typeof schema>;

export function claudeFolder({ env, paths }: Core): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(paths.userHome, '.claude'));
}

const settingsFile = (core: Core): string => join(claudeFolder(core), 'settings.json');

/** The layout of the user's settings before Cairn was connected. Empty if there was no such file. */
const layoutFile = ({ paths }: Core): string => join(paths.data, 'claude-settings-layout.json');

export function readClaudeSettings(core: Core): ClaudeSettings {
  return read(settingsFile(core));
}

export function keepClaudeSettings(core: Core): void {
  const file = settingsFile(core);
  // The values may be tokens, so none is kept.
  writeWhole(layoutFile(core), existsSync(file) ? layoutOf(readFileSync(file, 'utf8')) : '');
}

/**
 * Claude Code's own commands reformat the file and leave empty sections behind. This takes those out, and if the
 * user has added or removed nothing since connecting, brings back the layout.
 * It writes in place, as the file may be a link.
 */
export function restoreClaudeSettings(core: Core): void {
  const [file, layout] = [settingsFile(core), layoutFile(core)];
  if (!existsSync(layout)) return;
  const [before, now] = [read(layout), read(file)];
  const leftBehind = schema.keyof().options.filter((key) => !before[key] && isDeepStrictEqual(now[key], {}));
  const tidied = Object.fromEntries(
    Object.entries(jsonOf(readTextIfAny(file)) as object).filter(
      ([key]) => !leftBehind.some((section) => section === key),
    ),
  );
  const restored = inLayout(readFileSync(layout, 'utf8'), tidied);
  if (restored) writeFileSync(file, restored);
  else if (restored === '') rmSync(file, { force: true });
  else if (leftBehind.length > 0) writeFileSync(file, `${JSON.stringify(tidied, null, 2)}\n`);
  rmSync(layout);
}

function read(path: string): ClaudeSettings {
  try {
    return parse(schema, jsonOf(readTextIfAny(path)));
  } catch (error) {
    throw new Refusal(`${path} is not valid: ${reasonOf(error)}`, { cause: error });
  }
}
