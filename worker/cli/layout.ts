// Tables and reports: fitted to a terminal, and plain in a pipe.
import { flat, type TextLine } from '../contract/text-lines.ts';
import { head } from '../text/text.ts';
import { print } from './terminal.ts';

const STYLES = { heading: 'bold', minor: 'dim', failing: 'red', open: 'yellow' } as const;

export function printLines(lines: TextLine[]): void {
  for (const { text, tone, aside } of lines)
    print(
      tone ? { text: flat(text), style: STYLES[tone] } : flat(text),
      aside ? { text: flat(aside), style: 'dim' } : '',
    );
}

/** In a pipe, whole cells with tabs between them and no header. On a terminal, columns, the last cut to the width. */
export function printTable(header: string[], cells: string[][]): void {
  const rows = cells.map((row) => row.map(flat));
  if (!process.stdout.isTTY) return rows.forEach((row) => print(row.join('\t')));
  const widths = header.map((name, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), name.length),
  );
  const width = process.stdout.columns || 80;
  const lineOf = (row: string[]): string => {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
    return line.length > width ? `${head(line, width - 1)}…` : line;
  };
  print({ text: lineOf(header), style: 'dim' });
  for (const row of rows) print(lineOf(row));
}

/** Indented, so that no line of it can pass for one of the command's own. */
export function printBlock(text: string, indent = '  '): void {
  for (const line of text.trimEnd().split(/\r?\n/)) print(line && indent + line);
}

export function printHeading(text: string): void {
  print();
  print({ text, style: 'bold' });
}

/** What a thing is, as a dim line. */
export function printAbout(parts: (string | false | null | undefined)[]): void {
  print({ text: flat(parts.filter(Boolean).join(' · ')), style: 'dim' });
}
