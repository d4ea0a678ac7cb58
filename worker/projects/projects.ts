import { win32 } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { realPath, statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { formerRepository, projectOfFolder, saveFolder, type Sighting } from './folders.ts';
import { findCheckout, firstReflogEntry, isUnreadable, repositoryOf } from './git.ts';
import { goneWorktree } from './gone-worktrees.ts';
import { below, spelling } from './paths.ts';
import { remoteOf } from './remotes.ts';

export interface ProjectIdentity extends Omit<Sighting, 'path'> {
  path: string | null;
  name: string;
  /** The working tree in which it was met, if that is known. */
  root?: string;
}

/** The project that a folder belongs to, and the top of the working tree that it is in. */
export interface Place extends ProjectIdentity {
  path: string;
  root: string;
  /** `unreadable` is a repository that the system does not let Cairn read. */
  kind: 'repository' | 'unreadable' | 'folder';
}

/** Work that goes from one project into another: all of it, or that of one conversation or turn. */
export interface Move {
  from: number;
  into: number;
}

/** Of one conversation, or one of its turns. */
export interface MoveOfWork extends Move {
  sessionId: string;
  turnId?: number;
}

/** Of at most so many rows. */
export interface PartOfMove extends Move {
  most: number;
}

/** A project is its git repository, else the folder itself. */
export function locate(folder: string): Place {
  const checkout = findCheckout(folder);
  const place = { ...plainFolder(checkout ? repositoryOf(checkout) : folder), root: checkout?.root ?? folder };
  if (checkout && isUnreadable(checkout)) return { ...place, kind: 'unreadable' };
  // Some file systems keep no time of making, and the number alone is used again.
  const { ino, birthtimeMs } = statIfAny(place.path) ?? {};
  const inode = birthtimeMs ? `${ino}:${birthtimeMs}` : null;
  if (!checkout) return { ...place, inode };
  return { ...place, remote: remoteOf(checkout), inode, reflog: firstReflogEntry(checkout), kind: 'repository' };
}

function plainFolder(root: string): Place {
  const path = spelling(realPath(root));
  // win32 reads both kinds of separator, and a transcript may come from either system.
  return { path, name: win32.basename(path) || path, remote: null, root, kind: 'folder' };
}

/** As `locate`, for a conversation's folder. If that is gone, what the agent recorded and what is stored have a say. */
export function locateWork(db: Db, folder: string, recorded: { branch?: string; remote?: string }): Place {
  if (statIfAny(folder)) return locate(folder);
  const { branch, remote = null } = recorded;
  const former = formerRepository(db, spelling(folder));
  if (former) return { ...plainFolder(former.path), remote: remote ?? former.remote };
  const worktree = goneWorktree(spelling(folder), remote ? undefined : branch, (names) =>
    db.values<string>(
      'SELECT path FROM projects WHERE name IN (SELECT value FROM json_each(?)) AND path IS NOT NULL',
      JSON.stringify(names),
    ),
  );
  const place = worktree ? { ...locate(worktree.repository), root: worktree.root } : locate(folder);
  return { ...place, remote: place.remote ?? remote };
}

/** The stored project with this identity. One that an import knew only by name matches by that. */
export function findProject(db: Db, { path, name, remote, inode, reflog }: ProjectIdentity): number | undefined {
  return (
    projectOfFolder(db, { path: spelling(path ?? ''), remote, inode, reflog }) ??
    db.value<number>(
      `SELECT id FROM projects WHERE name = @name
       AND (@path IS NULL OR NOT EXISTS (SELECT 1 FROM project_folders WHERE project_id = projects.id)) ORDER BY id`,
      { name, path },
    )
  );
}

/** Stores the project if it is new, and the folder that it was met in. A project whose folder is gone moves here. */
export function ensureProject(db: Db, identity: ProjectIdentity): number {
  const { path, name, remote, root } = identity;
  const known = findProject(db, identity);
  const isHere = path !== null && statIfAny(path) !== undefined;
  if (isHere) db.sql('UPDATE projects SET path = NULL WHERE path = ? AND id IS NOT ?').run(path, known ?? null);
  const id = known ?? insertProject(db, identity);
  if (path === null) return id;
  saveFolder(db, id, { ...identity, path });
  const tree = spelling(realPath(root || path));
  if (tree !== path) saveFolder(db, id, { path: tree, remote, reflog: identity.reflog }, true);

  const home = getProject(db, id)?.path;
  if (!home || home === path || (isHere && !statIfAny(home)))
    db.sql(
      `UPDATE OR IGNORE projects SET path = @path, name = iif(renamed, name, @name), remote = coalesce(@remote, remote)
       WHERE id = @id`,
    ).run({ path, name, remote, id });
  return id;
}

/** A path that another project has is kept only among its folders. With a null `id`, SQLite picks one. */
export function insertProject(db: Db, { path, name, remote }: ProjectIdentity, id: number | null = null): number {
  const stored = db.insert(
    `INSERT INTO projects (id, path, name, remote)
     VALUES (@id, iif(EXISTS (SELECT 1 FROM projects WHERE path = @path), NULL, @path), @name, @remote)`,
    { id, path, name, remote },
  );
  if (path !== null) saveFolder(db, stored, { path: spelling(path), remote });
  return stored;
}

/** From now on the name does not follow the project's folder. */
export function nameProject(db: Db, id: number, name: string): void {
  db.sql('UPDATE projects SET name = ?, renamed = 1 WHERE id = ?').run(name, id);
}

export function deleteProject(db: Db, id: number): void {
  db.sql('DELETE FROM projects WHERE id = ?').run(id);
}

/** The projects that a person means by a name or a path. `#7` is the one with that id, which may have neither of its own. */
export function projectsCalled(db: Db, nameOrPath: string): number[] {
  if (/^#\d+$/.test(nameOrPath)) return db.values<number>('SELECT id FROM projects WHERE id = ?', nameOrPath.slice(1));
  if (!win32.isAbsolute(nameOrPath))
    return db.values<number>('SELECT id FROM projects WHERE name = ? COLLATE NOCASE', nameOrPath);
  const id = findProject(db, locateWork(db, nameOrPath, {}));
  return id === undefined ? [] : [id];
}

/** The one project that a person means. Refuses a name that fits none, or several. */
export function projectCalled(db: Db, nameOrPath: string): number {
  const ids = projectsCalled(db, nameOrPath);
  const [id, another] = ids;
  if (id === undefined) throw new Refusal(`There is no project ${nameOrPath}.`);
  if (another !== undefined) {
    const paths = ids.map((one) => getProject(db, one)?.path ?? `#${one}`);
    throw new Refusal(`Several projects are called that. Give its path: ${paths.join(', ')}`);
  }
  return id;
}

export function getProject(db: Db, id: number): ProjectIdentity | undefined {
  return db.sql<ProjectIdentity>('SELECT path, name, remote FROM projects WHERE id = ?').get(id);
}

/** How a file is named in the store: relative to its working tree if it is inside, with forward slashes. */
export function projectPath(root: string, file: string): string {
  return below(root, file) ?? file.replaceAll('\\', '/').replace(/^\.\//, '');
}
