import { join } from 'node:path';
import { readTextIfAny, realPath } from '../../core/files.ts';
import { positionOfOwn, sharedJson } from '../kit/json-entries.ts';
import { pluginOf } from '../kit/plugin.ts';
import { folderIn, type Profile } from '../kit/profiles.ts';
import { HOOK_SECONDS, hookLine, mcpServer } from '../kit/scripts.ts';
import { OWN_TOOL } from './calls.ts';
import { configOf, mcpTable } from './config.ts';

/** Codex asks for approval again whenever an entry changes, so these should stay as they are. */
const EVENTS = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];

export const codexFolder = (profile: Profile): string => folderIn(profile, 'CODEX_HOME', '.codex');
const hooksFile = (profile: Profile): string => join(codexFolder(profile), 'hooks.json');
const configFile = (profile: Profile): string => join(codexFolder(profile), 'config.toml');

export const plugin = pluginOf({
  advice:
    'Start Codex and approve Cairn’s hooks when it asks, or under /hooks. Until then it is captured, and told nothing.',
  awaitsApproval,
  parts(profile) {
    const { paths } = profile;
    const entries = EVENTS.map((event) => {
      const command = hookLine(paths, event === 'SessionStart' ? 'start' : 'event', 'codex');
      const matcher = event === 'PreToolUse' && { matcher: `^(apply_patch|${OWN_TOOL}.+)$` };
      return {
        within: ['hooks', event],
        value: { ...matcher, hooks: [{ type: 'command', command, timeout: HOOK_SECONDS }] },
      };
    });
    // Codex hands a server only the variables that are named.
    const server = { ...mcpServer(paths), env_vars: ['CAIRN_OFF'] };
    return [sharedJson(hooksFile(profile), entries), mcpTable(configFile(profile), server)];
  },
});

/** Codex keeps an approval under the hook's file, event and position. */
function awaitsApproval(profile: Profile): boolean {
  const approvals = configOf(readTextIfAny(configFile(profile)) ?? '').hooks?.state ?? {};
  const text = readTextIfAny(hooksFile(profile)) ?? '{}';
  const files = [hooksFile(profile), join(realPath(codexFolder(profile)), 'hooks.json')];
  return EVENTS.some((event) => {
    const place = `${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${positionOfOwn(text, ['hooks', event])}:0`;
    return !files.some(
      (file) => approvals[`${file}:${place}`]?.trusted_hash && approvals[`${file}:${place}`]?.enabled !== false,
    );
  });
}
