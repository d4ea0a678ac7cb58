import { dirname } from 'node:path';
import { AGENTS } from '../../agents/agents.ts';
import type { Core } from '../../core/core.ts';
import { findCheckout } from '../../projects/git.ts';

/** The folder whose project a note belongs to. */
export function folderOf(core: Core, path: string): string {
  const claimed = AGENTS.map((agent) => agent.folderOfNote?.(core, path)).find(Boolean);
  if (claimed) return claimed;

  const folder = dirname(path).replace(/[\\/]\.claude(?:[\\/].*)?$/, '') || dirname(path);
  if (findCheckout(folder)) return folder;
  // Without git, only earlier work tells where a project starts. Work begun in the home folder claims nothing below it.
  for (let above = folder; above !== core.paths.userHome && above !== dirname(above); above = dirname(above))
    if (core.db.value('SELECT 1 FROM projects WHERE path = ?', above)) return above;
  return folder;
}
