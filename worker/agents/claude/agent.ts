import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { actionOf, neverRan } from './calls.ts';
import { checks } from './checks.ts';
import { connect, connectionOf, disconnect } from './connect.ts';
import { hooks } from './hooks.ts';
import { isCompanion, isSubagent, parentOf } from './layout.ts';
import { folderOfNote } from './notes.ts';
import { writePlugin } from './plugin-folder.ts';
import { claudeFolder } from './settings.ts';
import { transcriptFormat } from './transcript.ts';

export const claude = {
  name: 'claude',
  title: 'Claude Code',
  followedUnasked: true,
  history: {
    ...jsonLinesHistory(transcriptFormat),
    folders: (core) => [join(claudeFolder(core), 'projects')],
    ignores: isCompanion,
    parentOf,
    // Subagents come last, when it is known which turns are private.
    orderOf: (path) => `${Number(isSubagent(path))} ${beganAt(path)}`,
  },
  hooks,
  plugin: {
    status: connectionOf,
    connect,
    disconnect,
    refresh: ({ paths }, port) => writePlugin(paths, port),
    checks,
  },
  resumeCommand: (sessionId) => ['claude', '--resume', sessionId],
  actionOf,
  neverRan,
  folderOfNote,
} satisfies Agent;
