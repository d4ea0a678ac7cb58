import { basename, join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { sharedJson } from '../kit/json-entries.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { ownJson } from '../kit/parts.ts';
import { pluginOf } from '../kit/plugin.ts';
import { folderIn, type Profile } from '../kit/profiles.ts';
import { HOOK_SECONDS, hookLine, mcpServer } from '../kit/scripts.ts';
import { conversationOf, eventsFormat } from './events.ts';
import { EVENTS, hooks } from './hooks.ts';

const folder = (profile: Profile): string => folderIn(profile, 'COPILOT_HOME', '.copilot');

export const copilot: Agent = {
  name: 'copilot',
  program: 'copilot',
  folder,
  history: {
    ...jsonLinesHistory(eventsFormat),
    folders: (profile) => [join(folder(profile), 'session-state')],
    mayHoldHistory: (names) => names.length < 2,
    sourceOf: (path) => (basename(path) === 'events.jsonl' ? path : undefined),
    nameOf: conversationOf,
    orderOf: (path, start) => `0 ${beganAt(path, start)}`,
  },
  capturedFromHistory: true,
  hooks,
  plugin: pluginOf({
    parts(profile) {
      const { paths } = profile;
      const shell = process.platform === 'win32' ? 'powershell' : 'bash';
      const entries = [...EVENTS.keys()].map((event) => {
        const line = hookLine(paths, event === 'sessionStart' ? 'start' : 'event', 'copilot', event);
        return [event, [{ type: 'command', [shell]: line, timeoutSec: HOOK_SECONDS }]];
      });
      return [
        ownJson(join(folder(profile), 'hooks/cairn.json'), {
          version: 1,
          hooks: Object.fromEntries(entries) as unknown,
        }),
        sharedJson(join(folder(profile), 'mcp-config.json'), [
          { within: ['mcpServers'], key: 'cairn', value: { type: 'stdio', ...mcpServer(paths), tools: ['*'] } },
        ]),
      ];
    },
  }),
  resumeCommand: (sessionId) => ['copilot', '--resume', sessionId],
};
