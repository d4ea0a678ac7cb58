import { Refusal } from '../contract/rpc.ts';
import { hasCode } from '../core/files.ts';
import { inert, jsonLineOf, lineOf, type Piece } from '../terminal/text.ts';

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

export function isColoured(): boolean {
  return Boolean(process.stdout.isTTY) && process.stdout.hasColors();
}

export function print(...pieces: Piece[]): void {
  process.stdout.write(lineOf(pieces, isColoured()));
}

export function printJson(value: unknown): void {
  process.stdout.write(jsonLineOf(value));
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
  const { createInterface } = await import('node:readline/promises');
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

/** The arguments are wrong, in a way that their parser cannot see. */
export class Misuse extends Refusal {}

/** Does the work for each in turn. One that is refused is reported and fails the command, and the rest go on. */
export async function eachOf<Item, Value>(items: Item[], work: (item: Item) => Promise<Value>): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) {
    try {
      values.push(await work(item));
    } catch (error) {
      if (!(error instanceof Refusal) || items.length === 1) throw error;
      say(`cairn: ${error.message}`);
      process.exitCode = EXIT.failed;
    }
  }
  return values;
}
