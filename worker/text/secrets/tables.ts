// Finds the values in a column that has a secret's name: CSV, a Markdown table, a database's output, an INSERT.
import { isSecretField } from './weighing.ts';
import type { Finder } from './cues.ts';
import { secrecyOf } from './names.ts';
import { lineAfter, lineBefore, matchAt, type Span } from './span.ts';

const LONGEST_ROW = 1000;
const END_OF_CELL = /["`*]{0,2} {0,60}(?:[,|│\t)]|\r?$)/my;
const COLUMN_NAME = /^[\s\d→"`*]*([\p{L}][\p{L}\w -]{0,40}?)[\s"`*]*$/u;
const INSERT = /\(([\w\s,"`]+)\)\s*VALUES\s*(?=\()/iy;
const SQL_VALUE =
  /\s{0,40}(?:'((?:''|[^'\n]){0,1000})'|[^,()'\s]{1,200}(?:\([^()\n]{0,200}\))?)\s{0,40}(,|\) ?,\s{0,40}\(|\))/dy;

export const tables: Finder = {
  cues: ['password', 'passwd', 'pass', 'pwd', 'pw', 'secret', 'token', 'apikey', 'api_key', 'api key', 'access key'],
  look(text, cueStart, cueEnd, found) {
    if (!matchAt(END_OF_CELL, text, cueEnd)) return 0;
    const before = lineBefore(text, cueStart, 300);
    const start = cueStart - before.length;
    const heading = before + lineAfter(text, cueStart, 300);
    return /INSERT INTO/i.test(before)
      ? Math.max(cueEnd, findInInsert(text, start + before.lastIndexOf('('), found))
      : findInRows(text, heading, start + heading.length + 1, found);
  },
};

/** Gives the place up to which it has read. */
function findInRows(text: string, heading: string, from: number, found: Span[]): number {
  const divider = /[|│,]|\t(?<!^ *\d+\t)/.exec(heading)?.[0];
  if (!divider || /,\s*$|, /.test(heading)) return from;
  const names = heading.split(divider).map((cell) => (cell.trim() ? COLUMN_NAME.exec(cell)?.[1] : ''));
  if (names.includes(undefined) || names.filter(Boolean).length < 2 || !names.some((name) => name && secrecyOf(name)))
    return from;

  for (let at = from; ;) {
    const row = lineAfter(text, at, LONGEST_ROW);
    const cells = row.split(divider);
    if (cells.length === names.length) {
      let start = at;
      for (const [column, cell] of cells.entries()) {
        const value = cell.trim().replace(/^["`]|["`]$/g, '');
        const offset = start + cell.indexOf(value);
        if (!value.includes(' ') && isSecretField(names[column] ?? '', value))
          found.push([offset, offset + value.length]);
        start += cell.length + 1;
      }
    } else if (!/^[-+=─┼├┤ ]{3,}\r?$/.test(row)) return at;
    at += row.length + 1;
  }
}

function findInInsert(text: string, from: number, found: Span[]): number {
  INSERT.lastIndex = 0;
  const columns = INSERT.exec(text.slice(from, from + LONGEST_ROW));
  if (!columns) return from;
  const names = (columns[1] ?? '').split(',');
  let at = (SQL_VALUE.lastIndex = from + columns[0].length + 1);
  for (let column = 0, value; (value = SQL_VALUE.exec(text));) {
    const span = value.indices?.[1];
    if (span && isSecretField(names[column] ?? '', value[1] ?? '')) found.push(span);
    at = SQL_VALUE.lastIndex;
    if (value[2] === ')') break;
    column = value[2] === ',' ? column + 1 : 0;
  }
  return at;
}
