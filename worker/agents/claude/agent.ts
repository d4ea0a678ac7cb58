import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { actionOf, neverRan } from './calls.ts';
import { connect, disconnect, isConnected } from './connect.ts';
import { checks } from './checks.ts';
import { hooks } from './hooks.ts';
import { isCompanion, isSubagent, parentOf } from './layout.ts';
import { folderOfNote } from './notes.ts';
import { writePlugin } from './plugin-folder.ts';
import { claudeFolder } from './settings.ts';
import { transcriptFormat } from './transcript.ts';

export const claude = {
  name: 'claude',
  program: 'claude',
  folder: claudeFolder,
  followedUnasked: true,
  history: {
    ...jsonLinesHistory(transcriptFormat),
    folders: (profile) => [join(claudeFolder(profile), 'projects')],
    ignores: isCompanion,
    parentOf,
    // Subagents come last, when it is known which turns are private.
    orderOf: (path, start) => `${Number(isSubagent(path))} ${beganAt(path, start)}`,
  },
  hooks,
  plugin: {
    isConnected,
    connect,
    disconnect,
    refresh: ({ paths }, port) => writePlugin(paths, port),
  },
  resumeCommand: (sessionId) => ['claude', '--resume', sessionId],
  actionOf,
  neverRan,
  folderOfNote,
  checks,
} satisfies Agent;
