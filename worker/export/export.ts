import Database from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname, isAbsolute } from 'node:path';
import type { Args, Result } from '../contract/requests.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { hasCode, realPath, statIfAny } from '../core/files.ts';
import { SLICE_MS } from '../core/slices.ts';
import { Db } from '../db/db.ts';
import { getProject } from '../projects/projects.ts';
import { jsonLines } from './jsonl.ts';
import { markdown } from './markdown.ts';
import { shareOf } from './share.ts';
import { writeShared } from './shared-file.ts';

export async function exportStore(core: Core, args: Args<'export'>): Promise<Result<'export'>> {
  const { path, format, projectId, memoryIds } = args;
  const target = targetOf(core, path);
  if (projectId !== undefined && !getProject(core.db, projectId))
    throw new Refusal(`There is no project ${projectId}.`);
  if (memoryIds && format !== 'shared') throw new Refusal('Chosen memories are exported in the format shared.');

  try {
    if (format !== 'shared') return await writeSnapshot(core, target, args);
    const { header, batches, tally } = await shareOf(core, args);
    const bytes = await writeStreamed(core, target, writeShared(header, batches));
    return { ...tally, bytes };
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENAMETOOLONG')) throw error;
    throw new Refusal(`${path} cannot be written: ${reasonOf(error)}`, { cause: error });
  }
}

/** Writes the store as it is at this moment. A connection of its own holds that snapshot, so hooks go on writing. */
async function writeSnapshot(
  core: Core,
  target: string,
  { format, projectId }: Args<'export'>,
): Promise<Result<'export'>> {
  const db = new Db(new Database(core.paths.database, { readonly: true }));
  try {
    db.connection.exec('BEGIN');
    const scope = { project: projectId ?? null, now: core.clock.now() };
    const memories = db.value<number>('SELECT total(memories) FROM projects WHERE id = coalesce(@project, id)', scope);
    const bytes = await writeStreamed(core, target, slices((format === 'jsonl' ? jsonLines : markdown)(db, scope)));
    return { memories: memories ?? 0, bytes };
  } finally {
    db.close();
  }
}

/** The finished file is renamed onto this path, which would destroy a device or a file of the store. */
function targetOf({ paths }: Core, path: string): string {
  if (!isAbsolute(path)) throw new Refusal(`${path} is not an absolute path.`);
  if (!statIfAny(dirname(path))?.isDirectory()) throw new Refusal(`There is no folder ${dirname(path)}.`);
  const existing = statIfAny(path);
  if (existing && !existing.isFile()) throw new Refusal(`${path} is not a file.`);
  const target = realPath(path);
  if (realPath(dirname(target)) === realPath(paths.data) && !/\.(jsonl|md)$/.test(target))
    throw new Refusal(`${path} is in Cairn's data folder. Choose another place.`);
  return target;
}

/** The file appears whole or not at all, and only its owner can read it. Returns its size. */
async function writeStreamed(core: Core, path: string, pieces: Iterable<string>): Promise<number> {
  const part = `${path}.${randomUUID().slice(0, 8)}.part`;
  const discard = (): void => rmSync(part, { force: true });
  const file = await open(part, 'wx', 0o600);
  process.once('exit', discard);
  try {
    for (const piece of pieces) await Promise.all([file.writeFile(piece), core.db.nextSlice()]);
    await file.sync();
    const { size } = await file.stat();
    await file.close();
    await rename(part, path);
    return size;
  } finally {
    await file.close();
    process.off('exit', discard);
    discard();
  }
}

function* slices(lines: Iterable<string>): Generator<string> {
  let slice = '';
  let end = performance.now() + SLICE_MS;
  for (const line of lines) {
    slice += `${line}\n`;
    if (performance.now() < end) continue;
    yield slice;
    slice = '';
    end = performance.now() + SLICE_MS;
  }
  yield slice;
}
