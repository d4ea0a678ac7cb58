import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { actionOf, neverRan } from './calls.ts';
import { hooks } from './hooks.ts';
import { codexFolder, plugin } from './plugin.ts';
import { rolloutFormat } from './rollout.ts';

export const codex: Agent = {
  name: 'codex',
  program: 'codex',
  folder: codexFolder,
  followedUnasked: true,
  history: {
    ...jsonLinesHistory(rolloutFormat),
    folders: (profile) => [join(codexFolder(profile), 'sessions')],
    archives: (profile) => [join(codexFolder(profile), 'archived_sessions')],
    orderOf: (path, start) => `0 ${beganAt(path, start)}`,
  },
  capturedFromHistory: true,
  hooks,
  plugin,
  resumeCommand: (sessionId) => ['codex', 'resume', sessionId],
  actionOf,
  neverRan,
};
