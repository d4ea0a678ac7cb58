import { existsSync, readdirSync, realpathSync, statSync, type Stats } from 'node:fs';
import { join, resolve } from 'node:path';
import { AGENTS } from '../agents/agents.ts';
import type { Refused, SourceFormat } from '../contract/imports.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import { count } from '../contract/wording.ts';
import type { Core } from '../core/core.ts';
import { hasCode, readBytes, START_BYTES, statIfAny } from '../core/files.ts';
import { expandHome, type Paths } from '../core/paths.ts';
import { pacer } from '../core/slices.ts';
import { claudeMemImporter } from './claude-mem/importer.ts';
import { historyImporter } from './history/importer.ts';
import type { Importer } from './kit/importer.ts';
import { missingNotes, notesImporter } from './notes/importer.ts';
import { exportImporter } from './restore/importer.ts';
import { missingShared, sharedImporter } from './shared/importer.ts';

export interface Source {
  path: string;
  format: SourceFormat;
  bytes: number;
}

/** In the order in which they are asked. The ones that are surest of a file come first. */
export const IMPORTERS: Record<SourceFormat, Importer> = {
  export: exportImporter,
  shared: sharedImporter,
  transcript: historyImporter,
  'claude-mem': claudeMemImporter,
  notes: notesImporter,
};

/** Folders of other people's code and of build output. */
const NOT_THE_USERS =
  /^(?:node_modules|bower_components|vendor|site-packages|__pycache__|\.?venv|dist|target|Pods|\.(?:git|hg|svn|cache|tox|next|yarn|gradle|terraform|trash))$/i;
const MAX_FILES = 1_000_000;

/** The files that an import of these paths would read, in order, and the ones that it turns away. */
export async function findSources(core: Core, paths: string[]): Promise<{ sources: Source[]; refused: Refused[] }> {
  const importers = Object.values(IMPORTERS).filter((importer) => paths.length > 0 || importer.usualPaths);
  const found = new Map<string, Source & { order: string }>();
  const refused: Refused[] = [];
  const entered = new Set([realpathSync(core.paths.data)]);
  const locked = lockedFiles(core.paths);
  const pace = pacer(core.db);
  const buffer = Buffer.alloc(START_BYTES);
  let files = 0;
  let recognised = 0;

  const consider = (path: string, bytes: number): void => {
    const start = readBytes(path, 0, Math.min(bytes, START_BYTES), buffer);
    const importer = importers.find((one) => one.recognises(start, path));
    if (!importer) return;
    recognised++;
    found.set(path, { path, format: importer.format, bytes, order: importer.orderOf(path, start) });
  };
  const visit = async (path: string): Promise<void> => {
    if (++files > MAX_FILES) throw new Refusal(`There are more than ${count(MAX_FILES)} files. Name a smaller folder.`);
    await pace();
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (locked.some(({ dev, ino }) => stats?.dev === dev && stats.ino === ino)) return;
      if (stats?.isFile()) return consider(path, stats.size);
      if (!stats?.isDirectory()) return;
      // Links may lead to one folder twice, or round in a circle.
      const real = realpathSync.native(path);
      if (entered.has(real)) return;
      entered.add(real);
      for (const name of readdirSync(path).sort())
        if (!NOT_THE_USERS.test(name) && !AGENTS.some(({ history }) => history?.ignores?.(name)))
          await visit(join(path, name));
    } catch (error) {
      if (!hasCode(error, 'EACCES', 'EPERM', 'ELOOP', 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'EIO')) throw error;
      refused.push({ path, reason: `It cannot be read: ${reasonOf(error)}` });
    }
  };

  if (paths.length === 0)
    for (const path of importers.flatMap((importer) => importer.usualPaths?.(core) ?? [])) await visit(path);
  for (const path of resolved(core, paths)) {
    const before = recognised + refused.length;
    await visit(path);
    const foundEarlier = (): boolean => [...found.keys()].some((file) => file.startsWith(join(path, '/')));
    const isEmptied = (): boolean =>
      foldersAmong(core, [path]).some(
        (folder) => missingNotes(core, folder).length + missingShared(core, folder).length > 0,
      );
    if (recognised + refused.length === before && !foundEarlier() && !isEmptied())
      refused.push({ path, reason: whyNothing(path) });
  }
  return { sources: [...found.values()].sort((a, b) => (a.order < b.order ? -1 : Number(a.order > b.order))), refused };
}

export function foldersAmong(core: Core, paths: string[]): string[] {
  return resolved(core, paths).filter((path) => statIfAny(path)?.isDirectory());
}

function resolved(core: Core, paths: string[]): string[] {
  return [...new Set(paths.map((path) => resolve(expandHome(path, core.paths))))];
}

/** Closing any descriptor of these files would drop this process's locks on them, so they are never opened. */
function lockedFiles({ database, lock }: Paths): Stats[] {
  return [database, `${database}-wal`, `${database}-shm`, lock].flatMap((path) => statIfAny(path) ?? []);
}

function whyNothing(path: string): string {
  if (!existsSync(path)) return 'There is no such file or folder.';
  return statSync(path).isDirectory()
    ? 'This folder holds nothing that Cairn can import.'
    : 'It is not a transcript, a note, a Cairn export or a claude-mem database.';
}
