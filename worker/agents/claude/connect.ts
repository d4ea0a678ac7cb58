import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal, valueOf } from '../../contract/rpc.ts';
import type { Connection } from '../../contract/status.ts';
import type { Core } from '../../core/core.ts';
import { readLiveEndpoint } from '../../core/endpoint.ts';
import { findClaude, runClaudeCommand, tooOld } from '../../observer/claude/executable.ts';
import { missingTool, pluginFolder, writePlugin } from './plugin-folder.ts';
import { claudeFolder, keepClaudeSettings, readClaudeSettings, restoreClaudeSettings } from './settings.ts';

const MARKETPLACE = 'cairn';
const PLUGIN = `cairn@${MARKETPLACE}`;

const marketplaceSchema = z.object({ source: z.object({ path: z.string() }) });

/** What Claude Code's settings say of Cairn. The entries may be those of another data folder. */
function entriesOf(core: Core): { plugin: unknown; marketplace: unknown; ours: boolean } {
  const { enabledPlugins, extraKnownMarketplaces } = readClaudeSettings(core);
  const marketplace = extraKnownMarketplaces?.[MARKETPLACE];
  const ours = marketplaceSchema.safeParse(marketplace).data?.source.path === pluginFolder(core.paths);
  return { plugin: enabledPlugins?.[PLUGIN], marketplace, ours };
}

export async function connectionOf(core: Core): Promise<Connection> {
  const claude = await findClaude(core);
  const { plugin, ours } = entriesOf(core);
  return {
    connected: ours && plugin === true,
    claude: claude.ok ? claude.value : null,
    claudeMemEnabled: Object.entries(readClaudeSettings(core).enabledPlugins ?? {}).some(
      ([name, enabled]) => name.startsWith('claude-mem@') && enabled === true,
    ),
  };
}

export async function connect(core: Core): Promise<void> {
  const { paths } = core;
  const missing = missingTool(core.env);
  if (missing) throw new Refusal(`${missing.reason} ${missing.fix}`);
  const outdated = tooOld(valueOf(await findClaude(core)).version, 'plugin');
  if (outdated) throw new Refusal(outdated);
  const { ours } = entriesOf(core);
  writePlugin(paths, readLiveEndpoint(paths)?.port ?? core.settings.port);
  if (!ours) {
    await disconnect(core);
    keepClaudeSettings(core);
  }
  await pluginCommand(core, 'marketplace', 'add', pluginFolder(paths));
  await pluginCommand(core, 'install', PLUGIN);
  if (entriesOf(core).plugin !== true) await pluginCommand(core, 'enable', PLUGIN);
}

/** The plugin's folder stays, since conversations that are running still call its script. */
export async function disconnect(core: Core): Promise<void> {
  const { plugin, marketplace } = entriesOf(core);
  if (plugin !== undefined) await pluginCommand(core, 'uninstall', PLUGIN);
  if (marketplace !== undefined) await pluginCommand(core, 'marketplace', 'remove', MARKETPLACE);
  rmSync(join(claudeFolder(core), 'plugins/cache', MARKETPLACE), { recursive: true, force: true });
  restoreClaudeSettings(core);
}

async function pluginCommand(core: Core, ...args: string[]): Promise<void> {
  valueOf(await runClaudeCommand(core, ['plugin', ...args]));
}
