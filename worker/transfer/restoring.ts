import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { ImportRun } from '../imports/importer.ts';
import { cleanText, KEEP } from '../ingest/clean.ts';
import type { StoredTurn } from '../ingest/turns.ts';
import type { ProjectIdentity } from '../projects/projects.ts';

/** What each record of one kind has become in this store. Null stands for one that is kept out. */
class Outcomes<Key, Value> extends Map<Key, Value | null> {
  readonly #kind: string;

  constructor(kind: string) {
    super();
    this.#kind = kind;
  }

  of(key: Key): Value | null {
    const value = this.get(key);
    if (value === undefined) throw new Refusal(`It refers to a ${this.#kind} that no earlier line has.`);
    return value;
  }
}

/** Pairs records with the rows that a table had before. A row stands for one record, so two alike stay two. */
class EarlierRows {
  /** The highest id that the table had ever given out. */
  readonly last: number;
  readonly #taken = new Set<number>();

  constructor(db: Db, table: string) {
    this.last = db.value<number>('SELECT seq FROM sqlite_sequence WHERE name = ?', table) ?? 0;
  }

  /** The first of these ids that is an earlier row and stands for no other record. */
  take(ids: number[]): number | undefined {
    const id = ids.find((one) => one <= this.last && !this.#taken.has(one));
    if (id !== undefined) this.#taken.add(id);
    return id;
  }
}

/** Stored text was trimmed once, and its cut mark made it longer than the limit. It must not be cut again. */
export const KEEP_RESTORED = 10 * KEEP.text;

/** A damaged id must not use up a table's ids. */
const MAX_KEPT_ID = 2 ** 31;

/** The state of one file's restoring. */
export class Restoring {
  readonly core: Core;
  readonly importId: number;
  /** A project gets its id when something is first stored under it. */
  readonly projects = new Outcomes<number, ProjectIdentity & { id?: number }>('project');
  readonly conversations = new Outcomes<string, { projectId: number; forgottenUntil: number }>('conversation');
  readonly turns = new Outcomes<number, StoredTurn>('turn');
  readonly jobs = new Outcomes<number, number>('job');
  readonly memories = new Outcomes<number, number>('memory');
  readonly earlier: Record<
    'projects' | 'turns' | 'pending_messages' | 'memories' | 'model_calls' | 'receipts',
    EarlierRows
  >;
  /** Memories added since progress was last reported. */
  added = 0;

  constructor({ core, importId }: ImportRun) {
    this.core = core;
    this.importId = importId;
    const rows = (table: keyof Restoring['earlier']): EarlierRows => new EarlierRows(core.db, table);
    this.earlier = {
      projects: rows('projects'),
      turns: rows('turns'),
      pending_messages: rows('pending_messages'),
      memories: rows('memories'),
      model_calls: rows('model_calls'),
      receipts: rows('receipts'),
    };
  }

  clean<Text extends string | null>(text: Text): Text {
    return (text && cleanText(this.core.settings, text, KEEP_RESTORED)) as Text;
  }

  /** A store that was empty takes the export's own ids, which people and agents cite. */
  keepsId(table: 'projects' | 'pending_messages' | 'memories', id: number): boolean {
    return (
      this.earlier[table].last === 0 &&
      id < MAX_KEPT_ID &&
      !this.core.db.value(`SELECT 1 FROM ${table} WHERE id = ?`, id)
    );
  }
}
