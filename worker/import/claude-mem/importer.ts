import { isClaudeMem } from './recognise.ts';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../contract/rpc.ts';
import { runSlice } from '../../core/slices.ts';
import type { Db } from '../../db/db.ts';
import type { Importer, ImportRun } from '../kit/importer.ts';
import { withCopy } from './copy.ts';
import { FolderFinder } from './folders.ts';
import { observationOf, ROWS, summaryOf, type Row, type Table } from './rows.ts';
import { ClaudeMemWriter, type Source } from './writer.ts';

export const claudeMemImporter: Importer = {
  format: 'claude-mem',
  usualPaths: ({ paths }) => [join(paths.userHome, '.claude-mem', 'claude-mem.db')],
  orderOf: () => '2',
  recognises: isClaudeMem,
  read: (path, run) => withCopy(run.core.paths, path, (theirs) => readTables(theirs, statSync(path).size, run)),
};

/** The tables in the order in which they are read. Those with file paths come twice: first to find the folders. */
const PASSES: Table[] = [
  'sdk_sessions',
  'observations',
  'session_summaries',
  'user_prompts',
  'observations',
  'session_summaries',
];

async function readTables(theirs: Db, size: number, run: ImportRun): Promise<void> {
  const tables = theirs.values<string>("SELECT name FROM sqlite_schema WHERE type = 'table'");
  if (!tables.includes('observations') || !tables.includes('sdk_sessions'))
    throw new Refusal("It is a database, but not claude-mem's.");
  const total = PASSES.filter((table) => tables.includes(table)).reduce(
    (sum, table) => sum + (theirs.value<number>(`SELECT max(rowid) FROM ${table}`) ?? 0),
    1,
  );

  const damaged = new Set<string>();
  function* rows<Name extends Table>(table: Name): Generator<Row<Name>> {
    if (!tables.includes(table)) return;
    for (const raw of theirs.sql<{ id: number }>(`SELECT * FROM ${table} ORDER BY rowid`).iterate()) {
      const row = ROWS[table].safeParse(raw).data;
      if (row) yield row as Row<Name>;
      else damaged.add(`${table} ${raw.id}`);
    }
  }

  const folders = new FolderFinder();
  const writer = new ClaudeMemWriter(run, folders);
  const steps = stepsOf(rows, folders, writer);
  const share = Math.floor(size / total);
  let left = size;
  try {
    for (let more = true; more && !run.signal.aborted; await run.core.db.nextSlice()) {
      let bytes = 0;
      more = runSlice(run.core.db, () => {
        bytes += share;
        return !steps.next().done;
      });
      bytes = more ? Math.min(bytes, left) : left;
      left -= bytes;
      run.progress({ bytes, memories: writer.added });
      writer.added = 0;
    }
  } finally {
    steps.return();
  }
  if (damaged.size > 0) {
    const named = [...damaged].slice(0, 5).join(', ');
    throw new Refusal(`The rest was imported, but ${damaged.size} of its rows cannot be read, such as ${named}.`);
  }
}

/** Yields after each row. */
function* stepsOf(
  rows: <Name extends Table>(table: Name) => Iterable<Row<Name>>,
  folders: FolderFinder,
  writer: ClaudeMemWriter,
): Generator<void, void> {
  // A conversation by its row id, by the agent's id for it and by claude-mem's own.
  const sessions = new Map<number | string, Source>();
  for (const row of rows('sdk_sessions')) {
    const source = { sessionId: row.content_session_id || row.claude_session_id, project: row.project };
    for (const key of [row.id, source.sessionId, row.memory_session_id || row.sdk_session_id])
      if (key && source.sessionId) sessions.set(key, source);
    yield;
  }
  const sourceOf = (row: Row<'observations' | 'session_summaries'>): Source => {
    const theirId = row.memory_session_id || row.sdk_session_id;
    const session = sessions.get(theirId);
    const project = row.merged_into_project || row.project || (session?.project ?? '');
    if (session && row.merged_into_project) session.project = project;
    return { sessionId: session?.sessionId ?? `claude-mem:${theirId}`, project };
  };

  for (const table of ['observations', 'session_summaries'] as const) {
    for (const row of rows(table)) {
      const { project, sessionId } = sourceOf(row);
      const written = 'files_modified' in row ? row.files_modified : row.files_edited;
      for (const file of [...written, ...row.files_read]) folders.see(project, sessionId, file);
      yield;
    }
  }
  for (const row of rows('user_prompts')) {
    const sessionId = row.content_session_id || row.claude_session_id;
    yield writer.prompt(
      sessions.get(row.session_db_id ?? '') ?? sessions.get(sessionId) ?? { sessionId, project: '' },
      row,
    );
  }
  for (const row of rows('observations')) yield writer.memory(sourceOf(row), row, observationOf(row, writer.clean));
  for (const row of rows('session_summaries')) yield writer.memory(sourceOf(row), row, summaryOf(row, writer.clean));
}
