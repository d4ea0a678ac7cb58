import { win32 } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { realPath, statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { findCheckout, remoteOf, repositoryOf } from './git.ts';

export interface ProjectIdentity {
  path: string | null;
  name: string;
  remote: string | null;
}

/** The project that a folder belongs to, and the top of the working tree that it is in. */
export interface Place extends ProjectIdentity {
  path: string;
  root: string;
}

/** A project is its git repository, else the folder itself. */
export function locate(folder: string): Place {
  const checkout = findCheckout(folder);
  const path = realPath(checkout ? repositoryOf(checkout) : folder);
  // win32 reads both kinds of separator, and a transcript may come from either system.
  return {
    path,
    name: win32.basename(path) || path,
    remote: checkout ? remoteOf(checkout) : null,
    root: checkout?.root ?? folder,
  };
}

/**
 * The stored project with this identity. One that has no folder on this machine, because it was moved or
 * imported, matches by its remote; one that an import knew only by name matches by that.
 */
export function findProject(db: Db, { path, name, remote }: ProjectIdentity): number | undefined {
  return (
    db.value<number>('SELECT id FROM projects WHERE path = ?', path) ??
    (remote === null
      ? []
      : db.sql<{ id: number; path: string | null }>('SELECT id, path FROM projects WHERE remote = ?').all(remote)
    ).find((stored) => !isHere(stored.path) || !isHere(path))?.id ??
    db.value<number>('SELECT id FROM projects WHERE name = @name AND (path IS NULL OR @path IS NULL) ORDER BY id', {
      name,
      path,
    })
  );
}

export function ensureProject(db: Db, identity: ProjectIdentity): number {
  const { path, name, remote } = identity;
  const id = findProject(db, identity);
  if (id === undefined) return insertProject(db, identity);
  db.sql(
    'UPDATE projects SET path = @path, name = @name, remote = coalesce(@remote, remote) WHERE id = @id AND (@here OR path IS NULL)',
  ).run({ path, name, remote, id, here: Number(isHere(path)) });
  return id;
}

/** A path that another project has is left out. With a null `id`, SQLite picks one. */
export function insertProject(db: Db, { path, name, remote }: ProjectIdentity, id: number | null = null): number {
  return db.insert(
    `INSERT INTO projects (id, path, name, remote)
     VALUES (@id, iif(EXISTS (SELECT 1 FROM projects WHERE path = @path), NULL, @path), @name, @remote)`,
    { id, path, name, remote },
  );
}

export function deleteProject(db: Db, id: number): void {
  db.sql('DELETE FROM projects WHERE id = ?').run(id);
}

/** The projects that a person means by a name or a path. */
export function projectsCalled(db: Db, nameOrPath: string): number[] {
  if (!win32.isAbsolute(nameOrPath))
    return db.values<number>('SELECT id FROM projects WHERE name = ? COLLATE NOCASE', nameOrPath);
  const id = findProject(db, locate(nameOrPath.replace(/(?<=.)[\\/]$/, '')));
  return id === undefined ? [] : [id];
}

/** The one project that a person means. Refuses a name that fits none, or several. */
export function projectCalled(db: Db, nameOrPath: string): number {
  const [id, another] = projectsCalled(db, nameOrPath);
  if (id === undefined) throw new Refusal(`There is no project called ${nameOrPath}.`);
  if (another !== undefined) throw new Refusal(`Several projects are called ${nameOrPath}. Give the path of one.`);
  return id;
}

export function getProject(db: Db, id: number): ProjectIdentity | undefined {
  return db.sql<ProjectIdentity>('SELECT path, name, remote FROM projects WHERE id = ?').get(id);
}

/** How a file is named in the store: relative to its working tree if it is inside, with forward slashes. */
export function projectPath(root: string, file: string): string {
  const path = file.replaceAll('\\', '/');
  const prefix = `${root.replaceAll('\\', '/')}/`;
  return root && path.startsWith(prefix) ? path.slice(prefix.length) : path.replace(/^\.\//, '');
}

function isHere(path: string | null): boolean {
  return path !== null && statIfAny(path) !== undefined;
}
