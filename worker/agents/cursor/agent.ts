import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { sharedJson } from '../kit/json-entries.ts';
import { pluginOf } from '../kit/plugin.ts';
import type { Profile } from '../kit/profiles.ts';
import { HOOK_SECONDS, hookLine, mcpServer } from '../kit/scripts.ts';
import { EVENTS, hooks } from './hooks.ts';

const folder = ({ paths }: Profile): string => join(paths.userHome, '.cursor');

export const cursor: Agent = {
  name: 'cursor',
  program: 'cursor-agent',
  folder,
  caveat: 'Built from its documented hooks, and not yet run. Work done while Cairn is closed is not caught up.',
  hooks,
  plugin: pluginOf({
    parts(profile) {
      const { paths } = profile;
      const entries = [...EVENTS.keys()].map((event) => ({
        within: ['hooks', event],
        value: {
          command: hookLine(paths, event === 'sessionStart' ? 'start' : 'event', 'cursor'),
          timeout: HOOK_SECONDS,
        },
      }));
      return [
        sharedJson(join(folder(profile), 'hooks.json'), entries, { version: 1 }),
        sharedJson(join(folder(profile), 'mcp.json'), [
          // Cursor does not start a server in the project's folder. It fills in the variable.
          { within: ['mcpServers'], key: 'cairn', value: mcpServer(paths, '--project', '${workspaceFolder}') },
        ]),
      ];
    },
  }),
  resumeCommand: (sessionId) => ['cursor-agent', '--resume', sessionId],
};
