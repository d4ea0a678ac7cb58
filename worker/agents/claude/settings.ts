import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parse, reasonOf, Refusal } from '../../contract/rpc.ts';
import { readTextIfAny, writeWhole } from '../../core/files.ts';
import { keyOf } from '../../text/text.ts';
import { inLayout, jsonOf, layoutOf } from '../kit/json-layout.ts';
import { folderIn, type Profile } from '../kit/profiles.ts';

const entries = z.record(z.string(), z.unknown()).optional();
const schema = z.looseObject({ enabledPlugins: entries, extraKnownMarketplaces: entries });
type ClaudeSettings = z.output<typeof schema>;

export const claudeFolder = (profile: Profile): string => folderIn(profile, 'CLAUDE_CONFIG_DIR', '.claude');

export const settingsFile = (profile: Profile): string => join(claudeFolder(profile), 'settings.json');

/** The layout of the user's settings before Cairn was connected. Empty if there was no such file. */
function layoutFile(profile: Profile): string {
  const { data, userHome } = profile.paths;
  const folder = claudeFolder(profile);
  return join(data, `claude-settings-layout${folder === join(userHome, '.claude') ? '' : `-${keyOf(folder)}`}.json`);
}

export function readClaudeSettings(profile: Profile): ClaudeSettings {
  return read(settingsFile(profile));
}

export function keepClaudeSettings(profile: Profile): void {
  const file = settingsFile(profile);
  // The values may be tokens, so none is kept.
  writeWhole(layoutFile(profile), existsSync(file) ? layoutOf(readFileSync(file, 'utf8')) : '');
}

/**
 * Claude Code's own commands reformat the file and leave empty sections behind. This takes those out, and if the
 * user has added or removed nothing since connecting, brings back the layout.
 * It writes in place, as the file may be a link.
 */
export function restoreClaudeSettings(profile: Profile): void {
  const [file, layout] = [settingsFile(profile), layoutFile(profile)];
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
