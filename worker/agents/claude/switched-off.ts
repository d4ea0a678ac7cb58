import { MINUTE } from '../../core/clock.ts';
import { dirname, join, sep } from 'node:path';
import { turnOfLine, turnOfPrompt } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import { hasCode, readTextIfAny, statIfAny } from '../../core/files.ts';
import { connectedAt } from '../../privacy/chosen-agents.ts';
import { wasHookedWhileClosed } from '../../privacy/off-runs.ts';
import { findCheckout, repositoryOf } from '../../projects/git.ts';
import type { Context } from '../kit/context.ts';
import { profilesOf, type Profile } from '../kit/profiles.ts';
import { pluginFolder } from './plugin-folder.ts';
import { claudeFolder, settingsFile } from './settings.ts';

/** Found in the text, so that a slip elsewhere in the file does not switch Cairn back on. */
const SWITCH = /"cairn@cairn"\s*:\s*(true|false)/;

/** Where the recipe in docs/agents.md has a container write. No plugin is installed there, so no hook ever runs. */
const FROM_CONTAINER = /[\\/]projects[\\/]containers[\\/]/;

/** The time from which the plugin counts as turned off for a conversation that started in this folder. */
export function switchedOffSince(core: Core, folder: string, transcript = ''): number | undefined {
  const inProject = projectSettings(folder)
    .map((file) => SWITCH.exec(textOf(file))?.[1])
    .find(Boolean);
  if (inProject) return inProject === 'false' ? 0 : undefined;

  const settings = textOf(settingsFile(profileOf(core, transcript) ?? core));
  const forUser = SWITCH.exec(settings)?.[1];
  const since = connectedAt(core.db, 'claude');
  if (forUser) return forUser === 'false' ? (since ?? 0) : undefined;
  // Claude Code's own uninstall leaves the marketplace behind.
  return settings.includes(JSON.stringify(pluginFolder(core.paths))) ? since : undefined;
}

/**
 * Whether the plugin may have been turned off for a turn, and on again before Cairn read it: no hook of the turn ran,
 * and the project's or the user's settings have changed since.
 */
export function mayHaveBeenOff(core: Core, context: Context, transcript = ''): boolean {
  const { db, paths } = core;
  const { sessionId, promptId, startFolder, at, copied } = context;
  // A fork's copy of a turn had its hooks in the original.
  if (copied || FROM_CONTAINER.test(transcript)) return false;
  if (!promptId || !startFolder || at < (connectedAt(db, 'claude') ?? Infinity)) return false;
  if (
    turnOfPrompt(db, { sessionId, promptId }) ||
    turnOfLine(db, context.turn) ||
    wasHookedWhileClosed(paths, promptId)
  )
    return false;
  // A file that is younger than the turn was copied here, and this machine's settings say nothing of it.
  if ((statIfAny(transcript)?.birthtimeMs ?? 0) > at + MINUTE) return false;
  const profile = profileOf(core, transcript);
  if (profile && isConnectedIn(profile) && (statIfAny(settingsFile(profile))?.mtimeMs ?? 0) > at) return true;
  return projectSettings(startFolder)
    .filter((file) => !file.startsWith(join(paths.userHome, '.claude', sep)))
    .some((file) => ((statIfAny(file) ?? statIfAny(dirname(file)))?.mtimeMs ?? 0) > at);
}

function profileOf(core: Core, transcript: string): Profile | undefined {
  return profilesOf(core, 'claude').find((one) => transcript.startsWith(claudeFolder(one) + sep));
}

/** In a profile without the plugin no hook ever runs, so a turn without one shows nothing. */
function isConnectedIn(profile: Profile): boolean {
  return SWITCH.test(textOf(settingsFile(profile)));
}

/** The first that names the plugin decides. */
function projectSettings(folder: string): string[] {
  const checkout = findCheckout(folder);
  const folders = [...new Set([folder, ...(checkout ? [checkout.root, repositoryOf(checkout)] : [])])];
  return ['settings.local.json', 'settings.json'].flatMap((name) => folders.map((one) => join(one, '.claude', name)));
}

/** A folder from a transcript may be anything. */
function textOf(file: string): string {
  try {
    // Most of these files are missing, and an error is ten times as slow to make as this look.
    return (statIfAny(file) && readTextIfAny(file)) ?? '';
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE')) return '';
    throw error;
  }
}
