import { basename } from 'node:path';
import { readBytes, realPath, statIfAny } from '../../core/files.ts';

const OWN_TABLE = 'sdk_sessions';
/** A new database has its tables only in its log, among the first pages there. */
const LOG_BYTES = 4_000_000;
/** From SQLite's file format: where the schema's first page starts, and the type of a page that only leads to others. */
const SCHEMA = 100;
const INTERIOR = 5;

/** Looks for claude-mem's table in the bytes of the schema, since even a read-only open writes beside a database. */
export function isClaudeMem(start: Buffer, path: string): boolean {
  if (start.toString('latin1', 0, 16) !== 'SQLite format 3\0') return false;
  const log = `${realPath(path)}-wal`;
  const logBytes = Math.min(statIfAny(log)?.size ?? 0, LOG_BYTES);
  const pages = schemaPages(start, path);
  return (
    // So that one which is damaged is refused as that.
    (basename(path) === 'claude-mem.db' && !pages.some((page) => page.includes('CREATE TABLE'))) ||
    pages.some((page) => page.includes(OWN_TABLE)) ||
    (logBytes > 0 && readBytes(log, 0, logBytes).includes(OWN_TABLE))
  );
}

/** A schema of up to some hundred pages has one level below its first. */
function schemaPages(start: Buffer, path: string): Buffer[] {
  if (start.length < 512) return [];
  const size = start.readUInt16BE(16) === 1 ? 65_536 : start.readUInt16BE(16);
  if (start[SCHEMA] !== INTERIOR) return [start.subarray(0, size)];
  const cells = Math.min(start.readUInt16BE(SCHEMA + 3), 100);
  const offsets = Array.from({ length: cells }, (_, cell) => start.readUInt16BE(SCHEMA + 12 + 2 * cell));
  return [SCHEMA + 8, ...offsets]
    .filter((offset) => offset + 4 <= start.length)
    .map((offset) => readBytes(path, Math.max(0, start.readUInt32BE(offset) - 1) * size, size));
}
