import type { Db } from '../db/db.ts';

/**
 * Tables that live in memory and end with the worker, for what must never reach the disk or is soon worthless.
 * Unlike a Map, they roll back with a hook's transaction.
 */
export function createScratchTables(db: Db): void {
  db.connection.exec(`
    ATTACH ':memory:' AS scratch;
    -- As \`recalled\`, for private turns and Pause capture.
    CREATE TABLE scratch.recalled_off_record (
      session_id TEXT NOT NULL, agent_id TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL,
      PRIMARY KEY (session_id, agent_id, key)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE scratch.recent_edits (
      file TEXT NOT NULL, session_id TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (file, session_id)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX scratch.recent_edits_by_time ON recent_edits (at);
    CREATE TABLE scratch.private_turns (session_id TEXT PRIMARY KEY, root TEXT NOT NULL, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE scratch.announced_calls (
      id INTEGER PRIMARY KEY, tool_use_id TEXT NOT NULL UNIQUE, caller TEXT NOT NULL
    ) STRICT;
  `);
}
