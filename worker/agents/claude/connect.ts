import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal, valueOf } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { readLiveEndpoint } from '../../core/endpoint.ts';
import { findClaude, runClaudeCommand, tooOld } from '../../observer/claude/executable.ts';
import type { Profile } from '../kit/profiles.ts';
import { missingTool } from '../kit/scripts.ts';
import { pluginFolder, writePlugin } from './plugin-folder.ts';
import { claudeFolder, keepClaudeSettings, readClaudeSettings, restoreClaudeSettings } from './settings.ts';

const MARKETPLACE = 'cairn';
const PLUGIN = `cairn@${MARKETPLACE}`;

const marketplaceSchema = z.object({ source: z.object({ path: z.string() }) });

/** What Claude Code's settings say of Cairn. The entries may be those of another data folder. */
function entriesOf(profile: Profile): { plugin: unknown; marketplace: unknown; ours: boolean } {
  const { enabledPlugins, extraKnownMarketplaces } = readClaudeSettings(profile);
  const marketplace = extraKnownMarketplaces?.[MARKETPLACE];
  const ours = marketplaceSchema.safeParse(marketplace).data?.source.path === pluginFolder(profile.paths);
  return { plugin: enabledPlugins?.[PLUGIN], marketplace, ours };
}

export function isConnected(profile: Profile): boolean {
  const { plugin, ours } = entriesOf(profile);
  return ours && plugin === true;
}

export function isClaudeMemEnabled(profile: Profile): boolean {
  return Object.entries(readClaudeSettings(profile).enabledPlugins ?? {}).some(
    ([name, enabled]) => name.startsWith('claude-mem@') && enabled === true,
  );
}

export async function connect(core: Core, profile: Profile): Promise<void> {
  const { paths } = core;
  const missing = missingTool(core.env);
  if (missing) throw new Refusal(`${missing.reason} ${missing.fix}`);
  const outdated = tooOld(valueOf(await findClaude(core)).version, 'plugin');
  if (outdated) throw new Refusal(outdated);
  const { ours } = entriesOf(profile);
  writePlugin(paths, readLiveEndpoint(paths)?.port ?? core.settings.port);
  if (!ours) {
    await disconnect(core, profile);
    keepClaudeSettings(profile);
  }
  await pluginCommand(core, profile, 'marketplace', 'add', pluginFolder(paths));
  await pluginCommand(core, profile, 'install', PLUGIN);
  if (entriesOf(profile).plugin !== true) await pluginCommand(core, profile, 'enable', PLUGIN);
}

/** The plugin's folder stays, since conversations that are running still call its script. */
export async function disconnect(core: Core, profile: Profile): Promise<void> {
  const { plugin, marketplace } = entriesOf(profile);
  if (plugin !== undefined) await pluginCommand(core, profile, 'uninstall', PLUGIN);
  if (marketplace !== undefined) await pluginCommand(core, profile, 'marketplace', 'remove', MARKETPLACE);
  rmSync(join(claudeFolder(profile), 'plugins/cache', MARKETPLACE), { recursive: true, force: true });
  restoreClaudeSettings(profile);
}

async function pluginCommand(core: Core, { env }: Profile, ...args: string[]): Promise<void> {
  valueOf(await runClaudeCommand(core, ['plugin', ...args], { CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR }));
}
