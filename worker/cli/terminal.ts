import { createInterface } from 'node:readline/promises';
import { styleText } from 'node:util';
import { hasCode } from '../core/files.ts';

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** Control characters, which start escape sequences, and the marks that reorder a line. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal will only display. */
export function inert(text: string): string {
  return text.replace(UNSAFE, '\ufffd');
}

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** A line is made of pieces, so that no caller handles an escape sequence and all text is made inert here. */
export type Piece = string | { text: string; style: Style };

export function print(...pieces: Piece[]): void {
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  const shown = pieces.map((piece) => {
    if (typeof piece === 'string') return inert(piece);
    return coloured ? styleText(piece.style, inert(piece.text)) : inert(piece.text);
  });
  process.stdout.write(`${shown.join('')}\n`);
}

export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(UNSAFE, escape)}\n`);
}

/** Whatever is not the command's result goes to stderr. */
export function say(text: string): void {
  showProgress('');
  process.stderr.write(`${inert(text)}\n`);
}

/** Rewrites the last line of a terminal. Anywhere else it shows nothing. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\u001b[K${inert(text).slice(0, (stderr.columns || 80) - 1)}`);
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** The first letter of the answer, in lower case. Empty after Enter, Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  try {
    return (await Promise.race([closed, lines.question(question)])).trim().charAt(0).toLowerCase();
  } finally {
    lines.close();
  }
}

/** A reader that has seen enough, as `head` does, must not end a command halfway through its work. */
export function outliveClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (!hasCode(error, 'EPIPE', 'EIO')) throw error;
    });
  }
}

/** Aborts at the first request to end. Later ones change nothing, since the launcher may pass one on twice. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  return stop.signal;
}
