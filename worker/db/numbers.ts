import type { Db } from './db.ts';

/** A named number that the store remembers, such as how far a sweep has got. */
export function readNumber(db: Db, name: string): number | undefined {
  return db.value<number>('SELECT value FROM numbers WHERE name = ?', name);
}

export function writeNumber(db: Db, name: string, value: number): void {
  db.sql('INSERT OR REPLACE INTO numbers (name, value) VALUES (?, ?)').run(name, value);
}
