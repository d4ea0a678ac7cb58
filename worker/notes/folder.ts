import { readdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Core } from '../core/core.ts';
import { hasCode, statIfAny } from '../core/files.ts';
import { findCheckout } from '../projects/git.ts';

const CLAUDE_MEMORY = /^(.*[\\/]projects[\\/]((?:[A-Za-z]-)?-[^\\/]*))[\\/]memory[\\/]/;

/** The folder whose project a note belongs to. */
export function folderOf(core: Core, path: string): string {
  const [, claudeFolder, name] = CLAUDE_MEMORY.exec(path) ?? [];
  if (claudeFolder && name) return knownAs(core, name) ?? foundAs(name, parse(path).root) ?? claudeFolder;

  const folder = dirname(path).replace(/[\\/]\.claude(?:[\\/].*)?$/, '') || dirname(path);
  if (findCheckout(folder)) return folder;
  // Without git, only earlier work tells where a project starts. Work begun in the home folder claims nothing below it.
  for (let above = folder; above !== core.paths.userHome && above !== dirname(above); above = dirname(above))
    if (core.db.value('SELECT 1 FROM projects WHERE path = ?', above)) return above;
  return folder;
}

/** How Claude Code names the folder that it keeps for a project. It cannot be decoded, only compared. */
function claudeName(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, '-');
}

function knownAs({ db }: Core, name: string): string | undefined {
  return db
    .values<string>('SELECT path FROM projects WHERE path IS NOT NULL UNION SELECT folder FROM conversations')
    .find((folder) => claudeName(folder) === name);
}

/** Descends only into folders whose path the name starts with. */
function foundAs(name: string, folder: string): string | undefined {
  if (claudeName(folder) === name) return folder;
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry);
    const found =
      `${name}-`.startsWith(`${claudeName(path)}-`) && statIfAny(path)?.isDirectory() && foundAs(name, path);
    if (found) return found;
  }
  return undefined;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM')) return [];
    throw error;
  }
}
