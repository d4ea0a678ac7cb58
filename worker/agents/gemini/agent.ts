import { join } from 'node:path';
import { SECOND } from '../../core/clock.ts';
import { VERSION } from '../../core/install.ts';
import type { Agent } from '../kit/agent.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { ownJson } from '../kit/parts.ts';
import { pluginOf } from '../kit/plugin.ts';
import { HOOK_SECONDS, hookLine, mcpServer } from '../kit/scripts.ts';
import { chatFormat } from './chat.ts';
import { EVENTS, hooks } from './hooks.ts';
import { geminiFolder as folder, isSubagent, mayHoldHistory, parentOf } from './layout.ts';
import { isOldChat, oldChatsIn } from './old-chat.ts';

const lines = jsonLinesHistory(chatFormat);

export const gemini: Agent = {
  name: 'gemini',
  program: 'gemini',
  folder,
  history: {
    ...lines,
    recognisesAt: (start, path, before) => (isOldChat(start, path) ? 0 : lines.recognisesAt(start, path, before)),
    archives: (profile) => oldChatsIn(folder(profile)),
    folders: (profile) => [join(folder(profile), 'tmp')],
    mayHoldHistory,
    parentOf,
    orderOf: (path, start) => `${Number(isSubagent(path))} ${beganAt(path, start)}`,
  },
  capturedFromHistory: true,
  hooks,
  plugin: pluginOf({
    advice: 'Gemini CLI runs hooks only in folders that you have told it to trust.',
    parts(profile) {
      const extension = join(folder(profile), 'extensions/cairn');
      const entries = [...EVENTS.keys()].map((event) => {
        const command = hookLine(profile.paths, event === 'SessionStart' ? 'start' : 'event', 'gemini');
        return [event, [{ hooks: [{ type: 'command', name: 'cairn', command, timeout: HOOK_SECONDS * SECOND }] }]];
      });
      return [
        ownJson(join(extension, 'hooks/hooks.json'), { hooks: Object.fromEntries(entries) as unknown }),
        ownJson(join(extension, 'gemini-extension.json'), {
          name: 'cairn',
          version: VERSION,
          mcpServers: { cairn: mcpServer(profile.paths) },
        }),
      ];
    },
  }),
  resumeCommand: (sessionId) => ['gemini', '--resume', sessionId],
};
