// The folders in which each project has been seen, and how a repository is known again in another.
import { win32 } from 'node:path';
import { statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { checkoutAt } from './git.ts';
import { upwards } from './paths.ts';
import { remoteOf } from './remotes.ts';

/** A folder as it was seen at one time. */
export interface Sighting {
  path: string;
  remote: string | null;
  /** The folder's number on its disk, with the time of its making. A rename keeps both. Absent if it is not here. */
  inode?: string | null;
  /** See `firstReflogEntry`. */
  reflog?: string | null;
}

interface StoredFolder extends Required<Sighting> {
  projectId: number;
}

/** The project of which this is a known folder, another clone, or a folder that was moved. */
export function projectOfFolder(db: Db, seen: Sighting): number | undefined {
  const here = foldersWhere(db, 'path = @path', seen).filter((stored) => !wasReplaced(stored, seen));
  const known = here.find(({ inode }) => inode && inode === seen.inode) ?? here.at(-1);
  if (known) return hasParted(db, known, seen) ? cloneOf(db, seen) : known.projectId;
  return movedFrom(db, seen) ?? cloneOf(db, seen);
}

/** For a folder that is gone: the repository or worktree that was once at it, or above it. */
export function formerRepository(db: Db, folder: string): Sighting | undefined {
  for (const path of upwards(folder)) {
    if (statIfAny(path)) return undefined;
    const stored = foldersWhere(db, 'path = @path AND coalesce(remote, reflog) IS NOT NULL', { path }).at(-1);
    if (stored) return stored;
  }
  return undefined;
}

/** What is not known of a folder that is not here stays as it was stored. */
export function saveFolder(
  db: Db,
  projectId: number,
  { path, remote, inode = null, reflog = null }: Sighting,
  worktree = false,
): void {
  const row = { projectId, path, remote, inode, reflog, worktree: Number(worktree) };
  db.sql('DELETE FROM project_folders WHERE path = @path AND inode = @inode AND project_id <> @projectId').run(row);
  db.sql(
    `INSERT INTO project_folders (project_id, path, remote, inode, reflog, worktree)
     VALUES (@projectId, @path, @remote, @inode, @reflog, @worktree)
     ON CONFLICT DO UPDATE SET remote = coalesce(@remote, remote), inode = coalesce(@inode, inode), reflog = coalesce(@reflog, reflog)`,
  ).run(row);
}

export function moveFolders(db: Db, move: { from: number; into: number }): void {
  db.sql('UPDATE OR IGNORE project_folders SET project_id = @into WHERE project_id = @from').run(move);
}

/** Every folder in which the project has been seen, also those that are gone. Worktrees are left out. */
export function clonesOf(db: Db, projectId: number): string[] {
  return db.values<string>(
    'SELECT path FROM project_folders WHERE project_id = ? AND NOT worktree ORDER BY id',
    projectId,
  );
}

/** Whether another repository now lies where this one was. A new remote alone is no sign: repositories are renamed. */
function wasReplaced(stored: StoredFolder, seen: Sighting): boolean {
  if (agree(stored.reflog, seen.reflog) || agree(stored.remote, seen.remote)) return false;
  const otherRemote = Boolean(stored.remote && seen.remote && areApart(stored.remote, seen.remote));
  if (!stored.inode || !seen.inode) return otherRemote;
  return stored.inode === seen.inode ? otherRemote && Boolean(stored.reflog) : otherRemote || Boolean(stored.reflog);
}

/** Only the owner and the name count. A host has aliases, and a path on a disk says little of what lies there. */
function areApart(...remotes: [string, string]): boolean {
  const [one, other] = remotes.map(
    (remote) => /^\w[^/]+\/(?:.*\/)?([^/]+\/[^/]+)$/.exec(remote.replace('/_git/', '/'))?.[1] ?? remote,
  );
  return one !== other && !remotes.some((remote) => /^(?:[./\\]|[a-z][:/])/i.test(remote));
}

/** One of several clones was given a remote of its own, as a copy of a template is. A fork or a transfer keeps the name. */
function hasParted(db: Db, stored: StoredFolder, { path, remote }: Sighting): boolean {
  if (!remote || !stored.remote || win32.basename(remote) === win32.basename(stored.remote)) return false;
  return foldersWhere(db, 'remote = @remote AND project_id = @projectId', stored).some(
    (other) => other.path !== path && remoteNow(other.path) === stored.remote,
  );
}

/** A copy has the same reflog, so that counts only once the original is gone. */
function movedFrom(db: Db, { remote, inode = null, reflog = null }: Sighting): number | undefined {
  return foldersWhere(db, 'inode = @inode OR reflog = @reflog', { inode, reflog }).find(
    (stored) =>
      agree(stored.inode, inode) ||
      ((!remote || !stored.remote) &&
        foldersWhere(db, 'reflog = @reflog', stored).every(({ path }) => !checkoutAt(path))),
  )?.projectId;
}

/** A clone of a folder that has no remote has that folder's path for one. */
function cloneOf(db: Db, { path, remote }: Sighting): number | undefined {
  return foldersWhere(db, 'remote = @remote OR remote = @path OR path = @remote', { path, remote }).find(
    (stored) => stored.path === remote || (remoteNow(stored.path) ?? stored.remote) === stored.remote,
  )?.projectId;
}

function remoteNow(path: string): string | null {
  const checkout = checkoutAt(path);
  return checkout ? remoteOf(checkout) : null;
}

function agree(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one) && one === other;
}

/** Oldest first. */
function foldersWhere(db: Db, clause: string, parameters: object): StoredFolder[] {
  return db
    .sql<StoredFolder>(
      `SELECT project_id AS projectId, path, remote, inode, reflog FROM project_folders WHERE ${clause} ORDER BY +id`,
    )
    .all(parameters);
}
