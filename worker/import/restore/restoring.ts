import { Refusal } from '../../contract/rpc.ts';
import type { StoredConversation } from '../../conversations/conversations.ts';
import type { StoredTurn } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import type { Db } from '../../db/db.ts';
import type { Sighting } from '../../projects/folders.ts';
import type { ProjectIdentity } from '../../projects/projects.ts';
import { cleanText, KEEP } from '../../text/clean.ts';
import type { ImportRun } from '../kit/importer.ts';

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

/** A damaged id must not use up a table's ids. */
const MAX_KEPT_ID = 2 ** 31;

/** The ids of a table, as they stood when the restoring began. */
class Ids {
  /** The highest that the table had ever given out. */
  readonly last: number;
  readonly #db: Db;
  readonly #table: string;
  readonly #taken = new Set<number>();

  constructor(db: Db, table: string) {
    this.#db = db;
    this.#table = table;
    this.last = db.value<number>('SELECT seq FROM sqlite_sequence WHERE name = ?', table) ?? 0;
  }

  /** The first of these rows that was there before and stands for no other record, so that two alike stay two. */
  take(ids: number[]): number | undefined {
    const id = ids.find((one) => one <= this.last && !this.#taken.has(one));
    if (id !== undefined) this.#taken.add(id);
    return id;
  }

  /** The export's own id, which people and agents cite, if this store never used it. Null has SQLite pick one. */
  keep(id: number): number | null {
    const isFree =
      id > this.last && id < MAX_KEPT_ID && !this.#db.value(`SELECT 1 FROM ${this.#table} WHERE id = ?`, id);
    return isFree ? id : null;
  }
}

/** Stored text was trimmed once, and the note of the cut made it longer than the limit. It must not be cut again. */
export const KEEP_RESTORED = 10 * KEEP.text;

export type RestoredProject = ProjectIdentity & { id?: number; renamed?: boolean; folders: Sighting[] };

/** The state of one file's restoring. */
export class Restoring {
  readonly core: Core;
  readonly importId: number;
  /** A project gets its id when something is first stored under it. */
  readonly projects = new Outcomes<number, RestoredProject>('project');
  readonly conversations = new Outcomes<string, StoredConversation>('conversation');
  readonly turns = new Outcomes<number, StoredTurn>('turn');
  /** The turns with a call that touched a project which is excluded here, and was not in the exporting store. */
  readonly turnsThatSawExcluded = new Set<number>();
  readonly jobs = new Outcomes<number, number>('job');
  readonly memories = new Outcomes<number, number>('memory');
  readonly ids: Record<'projects' | 'turns' | 'jobs' | 'messages' | 'memories' | 'calls' | 'receipts', Ids>;
  /** Memories added since progress was last reported. */
  added = 0;

  constructor({ core, importId }: ImportRun) {
    this.core = core;
    this.importId = importId;
    const { db } = core;
    this.ids = {
      projects: new Ids(db, 'projects'),
      turns: new Ids(db, 'turns'),
      jobs: new Ids(db, 'jobs'),
      messages: new Ids(db, 'pending_messages'),
      memories: new Ids(db, 'memories'),
      calls: new Ids(db, 'model_calls'),
      receipts: new Ids(db, 'receipts'),
    };
  }

  clean<Text extends string | null>(text: Text): Text {
    return (text && cleanText(this.core.settings, text, KEEP_RESTORED)) as Text;
  }
}
