import { Refusal } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { findClaude, tooOld } from '../../observer/claude/executable.ts';
import { fine, START, wrong, type Finding } from '../kit/finding.ts';
import { checkHook } from '../kit/hook-check.ts';
import { type Profile, profilesOf } from '../kit/profiles.ts';
import { isClaudeMemEnabled, isConnected } from './connect.ts';
import { hookCommand, hookScript } from './plugin-folder.ts';

export function checks(core: Core, listening: boolean): Record<string, Finding | Promise<Finding>> {
  const { command, args } = hookCommand(core.paths);
  return {
    'Claude Code': checkClaude(core),
    Plugin: checkPlugin(profilesOf(core, 'claude')).catch(asSettingsFault),
    Hook: listening
      ? checkHook(core, 'claude', hookScript(core.paths), command, args)
      : wrong('There is no worker to answer it.', START),
  };
}

async function checkClaude(core: Core): Promise<Finding> {
  const claude = await findClaude(core);
  if (!claude.ok)
    return wrong(claude.reason, `Install Claude Code, or set observer.executable in ${core.paths.settings}.`);
  const { path, version } = claude.value;
  const outdated = tooOld(version, core.settings.observer.kind === 'claude' ? 'observer' : 'plugin');
  return outdated ? wrong(outdated, 'Run `claude update`.') : fine(`Version ${version}, at ${path}.`);
}

async function checkPlugin(profiles: Profile[]): Promise<Finding> {
  const connected = profiles.filter(isConnected);
  if (connected.length === 0) return wrong("Cairn's plugin is not on in Claude Code.", 'Run `cairn connect`.');
  return connected.some(isClaudeMemEnabled)
    ? wrong(
        "claude-mem's plugin is on too, so both capture and inject.",
        'Bring its memories over with `cairn import`, then turn it off with /plugin in Claude Code.',
      )
    : fine('Installed and on.');
}

function asSettingsFault(error: unknown): Finding {
  if (!(error instanceof Refusal)) throw error;
  return wrong(error.message, 'Correct that file, then run `cairn connect`.');
}
