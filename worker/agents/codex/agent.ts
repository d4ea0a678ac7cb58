import { join, resolve } from 'node:path';
import type { Core } from '../../core/core.ts';
import type { Agent } from '../kit/agent.ts';
import { beganAt, jsonLinesHistory } from '../kit/json-lines.ts';
import { actionOf, neverRan } from './calls.ts';
import { rolloutFormat } from './rollout.ts';

function codexFolder({ env, paths }: Core): string {
  return resolve(env.CODEX_HOME || join(paths.userHome, '.codex'));
}

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  followedUnasked: true,
  history: {
    ...jsonLinesHistory(rolloutFormat),
    folders: (core) => [join(codexFolder(core), 'sessions')],
    archives: (core) => [join(codexFolder(core), 'archived_sessions')],
    orderOf: (path) => `0 ${beganAt(path)}`,
  },
  resumeCommand: (sessionId) => ['codex', 'resume', sessionId],
  actionOf,
  neverRan,
};
