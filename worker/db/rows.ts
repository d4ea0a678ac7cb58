import type { Db } from './db.ts';

/** How many rows one statement takes. A few sizes keep the prepared statements few. */
const SIZES = [8, 2, 1];

const statements = new Map<string, string[]>();

/**
 * Inserts rows several at a time, which saves a quarter of the time where there are triggers. `into` is the statement
 * up to VALUES. Gives the rows' ids, if SQLite picked them.
 */
export function insertRows(db: Db, into: string, rows: unknown[][]): number[] {
  let texts = statements.get(into);
  if (!texts && rows[0]) {
    const row = `(${rows[0].map(() => '?').join()})`;
    statements.set(into, (texts = SIZES.map((size) => `${into} VALUES ${Array(size).fill(row).join()}`)));
  }
  const ids: number[] = [];
  for (const [index, size] of SIZES.entries()) {
    while (rows.length - ids.length >= size) {
      const values = ([] as unknown[]).concat(...rows.slice(ids.length, ids.length + size));
      const last = db.insert(texts?.[index] ?? '', ...values);
      for (let id = last - size + 1; id <= last; id++) ids.push(id);
    }
  }
  return ids;
}
