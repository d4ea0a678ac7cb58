import type { MessageCounts } from '../contract/activity.ts';
import type { Import, Refused } from '../contract/imports.ts';
import type { Db } from '../db/db.ts';
import { requeueNotes } from '../jobs/control.ts';
import type { Source } from './sources.ts';

export interface Progress {
  files: number;
  bytes: number;
  memories: number;
}

interface Row extends Progress {
  id: number;
  paths: string;
  state: Import['state'];
  startedAt: number;
  totalFiles: number;
  totalBytes: number;
}

/** Starts an import's list of files afresh. One of the same paths that never got to its end is taken up again. */
export function beginImport(
  db: Db,
  { paths, local, at }: { paths: string[]; local: boolean; at: number },
  { sources, refused }: { sources: Source[]; refused: Refused[] },
): number {
  return db.transaction(() => {
    const id =
      unfinishedImportOf(db, paths) ??
      db.insert('INSERT INTO imports (paths, started_at) VALUES (?, ?)', JSON.stringify(paths), at);
    db.sql('UPDATE imports SET local = ?, files = 0, bytes = 0, total_files = ?, total_bytes = ? WHERE id = ?').run(
      Number(local),
      sources.length,
      sources.reduce((sum, { bytes }) => sum + bytes, 0),
      id,
    );
    requeueNotes(db, id, local ? 'local' : 'background');
    db.sql('DELETE FROM import_files WHERE import_id = ?').run(id);
    db.sql('DELETE FROM import_refusals WHERE import_id = ?').run(id);
    for (const [position, { path, format, bytes }] of sources.entries())
      db.sql('INSERT INTO import_files VALUES (?, ?, ?, ?, ?)').run(id, position, path, format, bytes);
    for (const refusal of refused) refuse(db, id, refusal);
    return id;
  });
}

export function unfinishedImportOf(db: Db, paths: string[]): number | undefined {
  return db.value<number>("SELECT id FROM imports WHERE paths = ? AND state <> 'done'", JSON.stringify(paths));
}

/** The files from this position on that are of one kind, or some thousands of them. */
export function nextSources(db: Db, id: number, position: number): Source[] {
  const sources = db
    .sql<Source>(
      'SELECT path, format, bytes FROM import_files WHERE import_id = ? AND position >= ? ORDER BY position LIMIT 10000',
    )
    .all(id, position);
  const other = sources.findIndex(({ format }) => format !== sources[0]?.format);
  return other === -1 ? sources : sources.slice(0, other);
}

export function loadProgress(db: Db, id: number): (Progress & { local: number }) | undefined {
  return db.sql<Progress & { local: number }>('SELECT files, bytes, memories, local FROM imports WHERE id = ?').get(id);
}

export function saveProgress(db: Db, id: number, { files, bytes, memories }: Progress): void {
  db.sql('UPDATE imports SET files = ?, bytes = ?, memories = ? WHERE id = ?').run(files, bytes, memories, id);
}

export function refuse(db: Db, id: number, { path, reason }: Refused): void {
  db.sql('INSERT OR REPLACE INTO import_refusals VALUES (?, ?, ?)').run(id, path, reason);
}

export function setState(db: Db, id: number, state: Import['state']): void {
  db.sql('UPDATE imports SET state = ? WHERE id = ?').run(state, id);
  if (state === 'done') db.sql('DELETE FROM import_files WHERE import_id = ?').run(id);
}

export function latestImports(db: Db): number[] {
  return db.values<number>('SELECT id FROM imports ORDER BY id DESC LIMIT 20');
}

export function interruptedImports(db: Db): number[] {
  return db.values<number>("SELECT id FROM imports WHERE state = 'running' ORDER BY id");
}

export function conversationsWithOpenBatches(db: Db, id: number): string[] {
  return db.values<string>('SELECT DISTINCT session_id FROM jobs WHERE open AND +import_id = ?', id);
}

export function hasLocalJobs(db: Db, id: number, anyQueue: boolean): boolean {
  return Boolean(
    db.value(
      "SELECT 1 FROM jobs WHERE import_id = ? AND status = 'pending' AND (queue = 'local' OR ?)",
      id,
      Number(anyQueue),
    ),
  );
}

/** `live` is the progress of an import that is running, which is ahead of what is stored. */
export function loadImport(db: Db, id: number, live?: Progress): Import | undefined {
  const row = db
    .sql<Row>(
      `SELECT id, paths, state, started_at AS startedAt, files, bytes, memories, total_files AS totalFiles, total_bytes AS totalBytes
       FROM imports WHERE id = ?`,
    )
    .get(id);
  if (!row) return undefined;
  const { files, bytes, memories } = live ?? row;
  const messages: MessageCounts = { pending: 0, failed: 0, summarized: 0, cancelled: 0 };
  const counts = db.sql<{ status: keyof MessageCounts; count: number }>(
    'SELECT status, sum(messages) AS count FROM jobs WHERE import_id = ? GROUP BY status',
  );
  for (const { status, count } of counts.all(id)) messages[status] = count;
  return {
    id,
    paths: JSON.parse(row.paths) as string[],
    // One that a crash or quit interrupted is not running, whatever is stored.
    state: row.state === 'running' && !live ? 'stopped' : row.state,
    startedAt: row.startedAt,
    files: { done: files, total: row.totalFiles },
    bytes: { done: bytes, total: row.totalBytes },
    messages,
    memories,
    refused: db.sql<Refused>('SELECT path, reason FROM import_refusals WHERE import_id = ?').all(id),
  };
}

/** The lists of finished imports may name a forgotten note, or a forgotten project's folder. */
export function eraseImportedPaths(db: Db): void {
  const finished = "SELECT id FROM imports WHERE state = 'done'";
  db.transaction(() => {
    db.sql(`DELETE FROM import_refusals WHERE import_id IN (${finished})`).run();
    db.sql(
      `DELETE FROM imports WHERE id IN (${finished}) AND paths <> '[]'
      AND NOT EXISTS (SELECT 1 FROM jobs WHERE import_id = imports.id AND status IN ('pending', 'cancelled'))`,
    ).run();
  });
}
