import { join, parse } from 'node:path';
import type { Core } from '../../core/core.ts';
import { entriesIfAny, statIfAny } from '../../core/files.ts';

const CLAUDE_MEMORY = /^(.*[\\/]projects[\\/]((?:[A-Za-z]-)?-[^\\/]*))[\\/]memory[\\/]/;

/** Claude Code keeps its own notes on a project beside that project's transcripts. */
export function folderOfNote(core: Core, path: string): string | undefined {
  const [, claudeFolder, name] = CLAUDE_MEMORY.exec(path) ?? [];
  return name && (knownAs(core, name) ?? foundAs(name, parse(path).root) ?? claudeFolder);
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
  for (const entry of entriesIfAny(folder)) {
    const path = join(folder, entry);
    const found =
      `${name}-`.startsWith(`${claudeName(path)}-`) && statIfAny(path)?.isDirectory() && foundAs(name, path);
    if (found) return found;
  }
  return undefined;
}
