import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Origin } from '../conversations/origin.ts';
import type { Core } from '../core/core.ts';
import { entriesIfAny, statIfAny } from '../core/files.ts';
import type { Paths } from '../core/paths.ts';

// With CAIRN_OFF=1, the hook script sends nothing and leaves empty files in the data folder, whether or not Cairn runs:
//   off/turn.ID        a turn of such a run, where the agent gives its turns ids
//   off/SESSION/off*   such a run began, at the file's time
//   off/SESSION/on*    the conversation was taken up again without the variable

/** The ids that the script accepts. Any other could name a path. */
const PLAIN_ID = /^[\w-]+$/;

export function ranWithCairnOff(
  { data }: Paths,
  { sessionId, promptId, line }: Pick<Origin, 'sessionId' | 'promptId' | 'line'>,
  at: number,
): boolean {
  const folder = join(data, 'off');
  // The script would not have sent this hook.
  if (!line || !statIfAny(folder)) return false;
  if (promptId && PLAIN_ID.test(promptId) && statIfAny(join(folder, `turn.${promptId}`))) return true;
  if (!hasOffRuns({ data }, sessionId)) return false;
  const lastSwitch = readdirSync(join(folder, sessionId))
    .map((name) => ({ off: name.startsWith('off'), at: statIfAny(join(folder, sessionId, name))?.mtimeMs ?? 0 }))
    .filter((change) => Math.floor(change.at) <= at)
    .sort((one, other) => one.at - other.at)
    .at(-1);
  return lastSwitch?.off ?? false;
}

export function hasOffRuns({ data }: Pick<Paths, 'data'>, sessionId: string): boolean {
  return PLAIN_ID.test(sessionId) && statIfAny(join(data, 'off', sessionId)) !== undefined;
}

/** While Cairn is closed, the script leaves `hooked/ID` for each turn in which it ran. */
export function wasHookedWhileClosed({ data }: Paths, promptId: string): boolean {
  return PLAIN_ID.test(promptId) && statIfAny(join(data, 'hooked', promptId)) !== undefined;
}

/** Removes those files once their turns have been read. */
export function clearHookedTurns({ db, paths }: Core): void {
  const folder = join(paths.data, 'hooked');
  const names = JSON.stringify(entriesIfAny(folder));
  for (const id of db.values<string>(
    'SELECT prompt_id FROM turns WHERE prompt_id IN (SELECT value FROM json_each(?))',
    names,
  ))
    rmSync(join(folder, id), { force: true });
}
