import { basename, dirname, isAbsolute, join, win32 } from 'node:path';
import picomatch from 'picomatch';
import type { Exclusion } from '../contract/settings.ts';
import type { Core } from '../core/core.ts';
import { realPath, statIfAny } from '../core/files.ts';
import { expandHome, type Paths } from '../core/paths.ts';
import { findCheckout, repositoryOf } from '../projects/git.ts';
import { locate, type ProjectIdentity } from '../projects/projects.ts';
import { remoteOf } from '../projects/remotes.ts';

/** What an entry of `excludedProjects` is compared with. */
export interface Whereabouts {
  projects: Partial<ProjectIdentity>[];
  /** Files and folders. */
  paths: string[];
}

/** One path that stands for a file or folder, ready to compare. */
interface Alias {
  path: string;
  /** The part of it in which a folder may be a project: below the home folder, and down to the top of a repository. */
  projectFolders: string;
  /** Of the repository that it is in. */
  remote?: string | null;
}

interface Entry {
  covers(alias: Alias): boolean;
  coversProject(project: Partial<ProjectIdentity>): boolean;
}

/** An entry that is neither absolute nor a single name may lie anywhere in a path. */
export function kindOfEntry(entry: string, paths: Paths): Exclusion['kind'] {
  const text = comparable(expandHome(entry, paths));
  return win32.isAbsolute(`${text}/`) ? 'path' : text.includes('/') ? 'part of a path' : 'name';
}

/** A call may name any number of paths. The rest are compared as they are written. */
const LOOKED_UP = 300;

/** Compiled once for each version of the setting. */
const compiled = new WeakMap<string[], Entry[]>();

/** Kept until the running task ends, since a slice of history asks about the same few folders for every line. */
const recentAliases = new Map<string, Alias[]>();

const keptOut = new WeakMap<Core, Set<string>>();

/** The folders in which work was turned away since this launch. Settings shows them, and they are never stored. */
export function foldersKeptOut(core: Core): Set<string> {
  const folders = keptOut.get(core) ?? new Set();
  keptOut.set(core, folders);
  return folders;
}

export function excludesAnything({ settings }: Core): boolean {
  return settings.excludedProjects.length > 0;
}

/** Whether any of these entries covers any of these places. */
export function matchesExclusion(core: Core, where: Whereabouts, texts = core.settings.excludedProjects): boolean {
  const entries = compiled.get(texts) ?? texts.map((text) => compile(text, core.paths));
  compiled.set(texts, entries);
  const paths = [...where.projects.map(({ path }) => path), ...where.paths];
  const aliases = paths.flatMap((path, index) => {
    if (!path) return [];
    return index < LOOKED_UP ? aliasesOf(path, core.paths) : aliasOf(path, path, core.paths.userHome);
  });
  return entries.some(
    (entry) => where.projects.some((one) => entry.coversProject(one)) || aliases.some((one) => entry.covers(one)),
  );
}

function compile(text: string, paths: Paths): Entry {
  const expanded = expandHome(text, paths);
  const kind = kindOfEntry(text, paths);
  const forms = [expanded, withLinksResolved(expanded)].map(comparable);
  const anywhere = kind === 'path' ? '' : '**/';
  const glob = picomatch(
    forms.flatMap((form) => [`${anywhere}${form || '/'}`, `${anywhere}${form}/**`]),
    { dot: true, nonegate: true },
  );
  // A folder's name may itself hold the characters of a glob.
  const covers = (path: string): boolean =>
    path !== '' &&
    (glob(path) ||
      forms.some((form) => (anywhere ? `/${path}/`.includes(`/${form}/`) : `${path}/`.startsWith(`${form}/`))));
  // Another clone of an excluded repository is the same project.
  const place = kind === 'path' && statIfAny(join(expanded, '.git')) ? locate(expanded) : undefined;
  const isClone = (remote?: string | null): boolean =>
    Boolean(remote && place && [place.remote, place.path].includes(remote));
  return {
    covers: (alias) => covers(kind === 'name' ? alias.projectFolders : alias.path) || isClone(alias.remote),
    coversProject: ({ name = '', remote }) => (kind !== 'path' && covers(comparable(name))) || isClone(remote),
  };
}

/** A path as it is given, with its links resolved, and as the repository that it is a worktree of. */
function aliasesOf(path: string, { userHome }: Paths): Alias[] {
  const known = recentAliases.get(path);
  if (known) return known;
  const aliases = [...new Set([path, withLinksResolved(path)])].flatMap((one) => {
    const checkout = findCheckout(one);
    // A home folder that is under git holds many projects.
    const top = checkout && checkout.root !== userHome ? checkout.root : one;
    const repositories = checkout ? [repositoryOf(checkout)] : namesakesOfGone(one);
    const remote = checkout && top === checkout.root ? remoteOf(checkout) : null;
    return [
      { ...aliasOf(one, top, userHome), remote },
      ...repositories.map((folder) => aliasOf(folder, folder, userHome)),
    ];
  });
  if (recentAliases.size === 0) queueMicrotask(() => recentAliases.clear());
  recentAliases.set(path, aliases);
  return aliases;
}

function aliasOf(path: string, top: string, userHome: string): Alias {
  const [folders, home] = [comparable(top), `${comparable(userHome)}/`];
  return { path: comparable(path), projectFolders: folders.startsWith(home) ? folders.slice(home.length) : folders };
}

/** A folder that is gone, and was named after a repository beside it, may have been that repository's worktree. */
function namesakesOfGone(path: string): string[] {
  const { existing, missing } = partsOf(path);
  const [gone = ''] = missing;
  return Array.from(gone.slice(0, 255).matchAll(/(?<=.)[-_.]/g), ({ index }) =>
    join(existing, gone.slice(0, index)),
  ).filter((sibling) => statIfAny(join(sibling, '.git')));
}

/** Also for a file that does not exist yet, and for a glob. */
function withLinksResolved(path: string): string {
  const { existing, missing } = partsOf(path);
  return missing.length === 0 ? realPath(path) : join(realPath(existing), ...missing);
}

function partsOf(path: string): { existing: string; missing: string[] } {
  const missing: string[] = [];
  let existing = path;
  for (; isAbsolute(existing) && !statIfAny(existing) && dirname(existing) !== existing; existing = dirname(existing))
    missing.unshift(basename(existing));
  return { existing, missing };
}

function comparable(path: string): string {
  return path
    .normalize()
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^\.\/|\/$/g, '');
}
