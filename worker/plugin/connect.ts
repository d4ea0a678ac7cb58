import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Handlers } from '../contract/requests.ts';
import { Refusal, valueOf } from '../contract/rpc.ts';
import type { Connection } from '../contract/status.ts';
import type { Core } from '../core/core.ts';
import { findClaude, runClaudeCommand, tooOld } from '../observer/claude/executable.ts';
import { keepClaudeSettings, readClaudeSettings, restoreClaudeSettings } from './claude-settings.ts';
import { readLiveEndpoint } from './endpoint.ts';
import { missingTool, pluginFolder, writePlugin } from './folder.ts';

const MARKETPLACE = 'cairn';
const PLUGIN = `cairn@${MARKETPLACE}`;

const marketplaceSchema = z.object({ source: z.object({ path: z.string() }) });

export function pluginHandlers(core: Core): Handlers<'plugin.status' | 'plugin.connect' | 'plugin.disconnect'> {
  // One at a time: a second click must not take the half-changed settings for the user's own.
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = (change: (core: Core) => Promise<void>) => (): Promise<Connection> => {
    const done = Promise.allSettled([last]).then(async () => {
      await change(core);
      core.changed('settings');
      return connectionOf(core);
    });
    last = done;
    return done;
  };
  return {
    'plugin.status': () => connectionOf(core),
    'plugin.connect': inTurn(connect),
    'plugin.disconnect': inTurn(disconnect),
  };
}

/** What Claude Code's settings say of Cairn. The entries may be those of another data folder. */
function entriesOf({ paths }: Core): { plugin: unknown; marketplace: unknown; ours: boolean } {
  const { enabledPlugins, extraKnownMarketplaces } = readClaudeSettings(paths);
  const marketplace = extraKnownMarketplaces?.[MARKETPLACE];
  const ours = marketplaceSchema.safeParse(marketplace).data?.source.path === pluginFolder(paths);
  return { plugin: enabledPlugins?.[PLUGIN], marketplace, ours };
}

async function connectionOf(core: Core): Promise<Connection> {
  const claude = await findClaude(core);
  const { plugin, ours } = entriesOf(core);
  return {
    connected: ours && plugin === true,
    claude: claude.ok ? claude.value : null,
    claudeMemEnabled: Object.entries(readClaudeSettings(core.paths).enabledPlugins ?? {}).some(
      ([name, enabled]) => name.startsWith('claude-mem@') && enabled === true,
    ),
  };
}

async function connect(core: Core): Promise<void> {
  const { paths } = core;
  const missing = missingTool(core.env);
  if (missing) throw new Refusal(`${missing.reason} ${missing.fix}`);
  const outdated = tooOld(valueOf(await findClaude(core)).version, 'plugin');
  if (outdated) throw new Refusal(outdated);
  const { ours } = entriesOf(core);
  writePlugin(paths, readLiveEndpoint(paths)?.port ?? core.settings.port);
  if (!ours) {
    await disconnect(core);
    keepClaudeSettings(paths);
  }
  await pluginCommand(core, 'marketplace', 'add', pluginFolder(paths));
  await pluginCommand(core, 'install', PLUGIN);
  if (entriesOf(core).plugin !== true) await pluginCommand(core, 'enable', PLUGIN);
}

/** The plugin's folder stays, since conversations that are running still call its script. */
async function disconnect(core: Core): Promise<void> {
  const { plugin, marketplace } = entriesOf(core);
  if (plugin !== undefined) await pluginCommand(core, 'uninstall', PLUGIN);
  if (marketplace !== undefined) await pluginCommand(core, 'marketplace', 'remove', MARKETPLACE);
  rmSync(join(core.paths.claudeConfig, 'plugins/cache', MARKETPLACE), { recursive: true, force: true });
  restoreClaudeSettings(core.paths);
}

async function pluginCommand(core: Core, ...args: string[]): Promise<void> {
  valueOf(await runClaudeCommand(core, ['plugin', ...args]));
}
