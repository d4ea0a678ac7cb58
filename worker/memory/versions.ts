// What is kept of a memory's changes, so that two stores can tell which came later, and which neither had seen.
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { keyOf } from '../text/text.ts';

/** A change is always dated after the one that it follows, whatever the clock says. */
export interface Versions {
  /** The ids of its edits, which sort by time. It has the last one's text. */
  edits: string[];
  /** Of its text before any edit. Null if it is unedited, or that is unknown. */
  firstFingerprint: string | null;
  pinChangedAt: number;
  retirementChangedAt: number;
  undeletedAt: number;
}

export const UNCHANGED: Versions = {
  edits: [],
  firstFingerprint: null,
  pinChangedAt: 0,
  retirementChangedAt: 0,
  undeletedAt: 0,
};

export function versionsOf(db: Db, id: number): Versions {
  const row = db
    .sql<Omit<Versions, 'edits'> & { edits: string }>(
      `SELECT edits, first_fingerprint AS firstFingerprint, pin_changed_at AS pinChangedAt,
         retirement_changed_at AS retirementChangedAt, undeleted_at AS undeletedAt FROM memories WHERE id = ?`,
    )
    .get(id);
  return row ? { ...row, edits: JSON.parse(row.edits) as string[] } : UNCHANGED;
}

export function saveVersions(db: Db, id: number, versions: Versions): void {
  db.sql(
    `UPDATE memories SET edits = @edits, first_fingerprint = @firstFingerprint, pin_changed_at = @pinChangedAt,
       retirement_changed_at = @retirementChangedAt, undeleted_at = @undeletedAt WHERE id = @id`,
  ).run({ ...versions, id, edits: JSON.stringify(versions.edits) });
}

/** Empty for a memory that was never edited. */
export function lastEdit({ edits }: Pick<Versions, 'edits'>): string {
  return edits.at(-1) ?? '';
}

/** Call it before the text changes. */
export function recordEdit({ db, clock }: Core, id: number, content: object): void {
  const at = Math.max(clock.now(), Number.parseInt(lastEdit(versionsOf(db, id)) || '0', 36) + 1);
  db.sql(
    `UPDATE memories SET edits = json_insert(edits, '$[#]', ?), first_fingerprint = iif(edited, first_fingerprint, fingerprint)
     WHERE id = ?`,
  ).run(`${at.toString(36).padStart(11, '0')}-${keyOf(JSON.stringify([id, content]))}`, id);
}

/** The memory that has this uid, here or in another store. It may be a deleted one. */
export function memoryOfUid(db: Db, uid: string): number | undefined {
  return db.value<number>(
    'SELECT id FROM memories WHERE uid = @uid UNION ALL SELECT memory_id FROM memory_aliases WHERE uid = @uid',
    { uid },
  );
}

export function uidsOf(db: Db, id: number): string[] {
  return db.values<string>(
    'SELECT uid FROM memories WHERE id = @id UNION ALL SELECT uid FROM memory_aliases WHERE memory_id = @id',
    { id },
  );
}

export function addAlias(db: Db, id: number, uid: string): void {
  db.sql('INSERT INTO memory_aliases (uid, memory_id) VALUES (?, ?)').run(uid, id);
}

export function addDeletion(db: Db, { uid, edit, at }: { uid: string; edit: string; at: number }): void {
  db.sql('INSERT INTO memory_deletions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)').run(
    uid,
    edit,
    at,
  );
}

/** Notes that a version of a memory is deleted, with all that came before it. */
export function recordDeletion(db: Db, id: number, at: number, versions = versionsOf(db, id)): void {
  const edits = ['', ...versions.edits];
  for (const uid of uidsOf(db, id)) for (const edit of edits) addDeletion(db, { uid, edit, at });
}

/** When this version was deleted, under any of these uids. Undefined if it never was, or was brought back since. */
export function deletionOf(db: Db, uids: string[], versions: Versions = UNCHANGED): number | undefined {
  const times = uids.flatMap(
    (uid) =>
      db.value<number>(
        'SELECT at FROM memory_deletions WHERE uid = ? AND edit = ? AND at > ?',
        uid,
        lastEdit(versions),
        versions.undeletedAt,
      ) ?? [],
  );
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Undoes a retirement that Cairn made. Its date moves on by the least step, so no older export redoes it. */
export function revive(core: Core, id: number): void {
  core.db
    .sql(
      `UPDATE memories SET retired_at = NULL, superseded_by = NULL, retirement_changed_at = retirement_changed_at + 1
       WHERE id = ?`,
    )
    .run(id);
  core.changed('memories');
}
