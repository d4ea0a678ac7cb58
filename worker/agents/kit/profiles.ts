import { join, resolve } from 'node:path';
import type { Core } from '../../core/core.ts';
import type { Env } from '../../core/paths.ts';
import { FOLDER_VARIABLES } from './variables.ts';

/** One set of an agent's settings and history. Variables such as CLAUDE_CONFIG_DIR choose it. `Core` is the worker's own. */
export type Profile = Pick<Core, 'env' | 'paths'>;

/** The folder that a variable names, or else the usual one below the user's home. */
export function folderIn({ env, paths }: Profile, variable: string, usual: string): string {
  return resolve(env[variable] || join(paths.userHome, usual));
}

/** The profile of a command that was run with just these of the variables. */
export function profileWith({ env, paths }: Core, variables: Env): Profile {
  return { paths, env: { ...env, ...Object.fromEntries(FOLDER_VARIABLES.map((name) => [name, variables[name]])) } };
}

/** The worker's own profile, then each that the agent was connected in. Some may be the same. */
export function profilesOf(core: Core, agent: string): Profile[] {
  const stored = core.db.values<string>('SELECT variables FROM agent_profiles WHERE agent = ?', agent);
  return [core, ...stored.map((variables) => profileWith(core, JSON.parse(variables) as Env))];
}

export function addProfile({ db }: Core, agent: string, { env }: Profile): void {
  db.sql('INSERT OR IGNORE INTO agent_profiles VALUES (?, ?)').run(agent, JSON.stringify(env, FOLDER_VARIABLES));
}

export function dropProfiles({ db }: Core, agent: string): void {
  db.sql('DELETE FROM agent_profiles WHERE agent = ?').run(agent);
}
