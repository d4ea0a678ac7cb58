import type { Db } from './db.ts';

/** A named number that the store remembers, such as how far a sweep has got. */
export function readMark(db: Db, name: string): number | undefined {
  return db.value<number>('SELECT value FROM marks WHERE name = ?', name);
}

export function writeMark(db: Db, name: string, value: number): void {
  db.sql('INSERT OR REPLACE INTO marks (name, value) VALUES (?, ?)').run(name, value);
}
