import { dirname } from 'node:path';
import { AGENTS } from '../../agents/agents.ts';
import type { Core } from '../../core/core.ts';
import { findCheckout } from '../../projects/git.ts';
import { below } from '../../projects/paths.ts';

/** The folder whose project a note belongs to. `imported` are the folders that the user named. */
export function folderOf(core: Core, path: string, imported: string[]): string {
  const claimed = AGENTS.map((agent) => agent.folderOfNote?.(core, path)).find(Boolean);
  if (claimed) return claimed;

  const folder = dirname(path).replace(/[\\/]\.claude(?:[\\/].*)?$/, '') || dirname(path);
  if (findCheckout(folder)) return folder;
  // Without git, only earlier work tells where a project starts. Work begun in the home folder claims nothing below it.
  for (let above = folder; above !== core.paths.userHome && above !== dirname(above); above = dirname(above))
    if (core.db.value('SELECT 1 FROM project_folders WHERE path = ?', above)) return above;
  return imported.find((one) => one !== core.paths.userHome && below(one, folder)) ?? folder;
}
