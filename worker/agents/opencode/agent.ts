import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLUGIN_SOURCE } from '../../core/install.ts';
import type { Agent } from '../kit/agent.ts';
import { ownFile } from '../kit/parts.ts';
import { pluginOf } from '../kit/plugin.ts';
import { folderIn, type Profile } from '../kit/profiles.ts';
import { hookWords, mcpServer } from '../kit/scripts.ts';
import { history } from './history.ts';
import { hooks } from './hooks.ts';

const folder = (profile: Profile): string => join(folderIn(profile, 'XDG_CONFIG_HOME', '.config'), 'opencode');

export const opencode: Agent = {
  name: 'opencode',
  program: 'opencode',
  folder,
  history,
  capturedFromHistory: true,
  hooks,
  plugin: pluginOf({
    parts(profile) {
      const { command, args } = mcpServer(profile.paths);
      const commands = JSON.stringify({ hook: hookWords(profile.paths), mcp: [command, ...args] });
      const source = readFileSync(join(PLUGIN_SOURCE, 'opencode/cairn.js'), 'utf8');
      const text = source.replace(/(?<=^const COMMANDS = ).*/m, () => `${commands};`);
      return [ownFile(join(folder(profile), 'plugins/cairn.js'), text)];
    },
  }),
  resumeCommand: (sessionId) => ['opencode', '--session', sessionId],
};
