import Database from 'better-sqlite3';
import { Refusal } from '../../contract/rpc.ts';

export interface Session {
  id: string;
  /** The conversation that it belongs to: itself, unless it is a subagent's. */
  root: string;
  directory: string;
  title: string;
  permission: string | null;
  createdAt: number;
  updatedAt: number;
}

/** Messages are in the order of these two. */
export interface MessageKey {
  createdAt: number;
  id: string;
}

export interface Part {
  data: string;
  storedAt: number;
}

const OTHER_LAYOUT = 'Its tables are not those of an OpenCode that Cairn knows.';
const CAUSES: [code: string, cause: string][] = [
  ['SQLITE_BUSY', "Another program has locked OpenCode's database."],
  ['SQLITE_CORRUPT', "OpenCode's database is damaged or cut short."],
  ['SQLITE_NOTADB', 'It is not a database.'],
  ['SQLITE_ERROR', OTHER_LAYOUT],
];

/** SQLite's own error would be taken for a fault of Cairn's store. */
function orRefusal<Value>(work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    const cause = CAUSES.find(([code]) => error.code.startsWith(code))?.[1] ?? "OpenCode's database cannot be read.";
    throw new Refusal(`${cause} SQLite says: ${error.message}.`, { cause: error });
  }
}

/** What Cairn asks of OpenCode's database. It reads three tables in place: others hold the user's credentials. */
export class OpenCodeDatabase {
  readonly #connection: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.#connection = orRefusal(() => new Database(path, { readonly: true, fileMustExist: true, timeout: 100 }));
  }

  /** False while OpenCode is still making it. Refuses one that has conversations in other tables. */
  hasTables(): boolean {
    const names = this.#all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table'").map(
      ({ name }) => name,
    );
    if (['session', 'message', 'part'].every((table) => names.includes(table))) return true;
    if (names.includes('project') && this.#all('SELECT 1 FROM project').length > 0) throw new Refusal(OTHER_LAYOUT);
    return false;
  }

  /** Oldest first, so that a parent comes before its subagents and an original before its forks. */
  sessions(updatedAfter: number, also: string[]): Session[] {
    return this.#all(
      `SELECT id, directory, title, permission, time_created AS createdAt, time_updated AS updatedAt, (
         WITH RECURSIVE above (id, parent) AS (
           SELECT own.id, own.parent_id UNION SELECT session.id, parent_id FROM session JOIN above ON session.id = parent
         ) SELECT coalesce(max(id) FILTER (WHERE parent IS NULL), own.id) FROM above
       ) AS root
       FROM session own WHERE time_updated > ? OR id IN (SELECT value FROM json_each(?)) ORDER BY time_created, id`,
      updatedAfter,
      JSON.stringify(also),
    );
  }

  /** When anything was last written to a conversation. */
  latestTime(): number {
    const [row] = this.#all<{ at: number | null }>(
      `SELECT max(at) AS at FROM (
         SELECT max(time_updated) AS at FROM session UNION ALL
         SELECT time_created FROM message WHERE rowid = (SELECT max(rowid) FROM message))`,
    );
    return row?.at ?? 0;
  }

  messagesAfter(sessionId: string, after: MessageKey | undefined): MessageKey[] {
    return this.#all(
      `SELECT id, time_created AS createdAt FROM message WHERE session_id = ? AND (time_created, id) > (?, ?)
       ORDER BY time_created, id`,
      sessionId,
      after?.createdAt ?? -1,
      after?.id ?? '',
    );
  }

  /** Its JSON, unless it has been deleted. */
  message(id: string): string | undefined {
    return this.#all<{ data: string }>('SELECT data FROM message WHERE id = ?', id)[0]?.data;
  }

  parts(messageId: string): Part[] {
    return this.#all('SELECT data, time_created AS storedAt FROM part WHERE message_id = ? ORDER BY id', messageId);
  }

  close(): void {
    this.#connection.close();
  }

  #all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return orRefusal(() => {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
      return statement.all(...parameters) as Row[];
    });
  }
}
