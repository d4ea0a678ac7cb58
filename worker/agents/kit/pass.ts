import { basename } from 'node:path';
import { Refusal } from '../../contract/rpc.ts';
import { HOUR } from '../../core/clock.ts';
import { isRecord } from '../../text/json.ts';
import { keyOf } from '../../text/text.ts';
import type { Context } from './context.ts';
import { mayBePrivatePrompt, mayHideRecord, piecesOf } from './damaged-lines.ts';
import type { LineFormat } from './line-format.ts';
import { linesOf, MAX_LINE_BYTES, nameOf, type Line } from './lines.ts';
import { Recorder } from './recorder.ts';
import type { Cleaning, Step } from './steps.ts';

/** A conversation that has been silent for this long is over, and its last turn gets its summary. */
export const FINISHED_AFTER = HOUR;

export interface Transcript {
  path: string;
  format: LineFormat;
  size: number;
  mtimeMs: number;
}

/** A place between two lines from which reading can go on. */
export interface Position {
  offset: number;
  lines: number;
  context: Context;
}

export interface PassOptions {
  from?: Position;
  /** The lines that end by this offset are read only to learn which turns are private. */
  skipTo?: number;
  /** The agent is done with the file if its last line is older than this. */
  finishedIfBefore: number;
  /** The file has been silent for long enough that a reply at its end is the turn's last. */
  replyStands: boolean;
  cleaning: Cleaning;
}

/** How far the steps before it have got. `settled` once nothing read is still waiting for a later line. */
export interface Reached {
  kind: 'reached';
  position: Position;
  settled: boolean;
}

/** So many short lines take about as long to read as a chunk of long ones. */
const LINES_AT_A_TIME = 500;
const BULK = { minimum: 1024, start: 320 };
export const MAY_BE_PRIVATE = '. It may be a private prompt, so any answer to it is kept out';
const NOT_JSON = 'not valid JSON';
const CLOSING_BRACE = 125;
const utf8 = new TextDecoder();

/** Reads a file into steps, a few milliseconds' worth at a time. Storing the steps of the same lines again adds nothing. */
export async function* passOver(file: Transcript, reading: PassOptions): AsyncGenerator<(Step | Reached)[]> {
  const pass = new Pass(file, reading);
  const text = file.format.asLines?.(file.path, reading.cleaning.forGate);
  for await (const { lines, last } of linesOf({ ...file, text }, reading.from?.offset ?? 0)) {
    for (const [index, line] of lines.entries()) {
      pass.read(line);
      if ((index + 1) % LINES_AT_A_TIME === 0) yield pass.takeSteps(false);
    }
    if (!last) yield pass.takeSteps(false);
  }
  const settled = pass.rest();
  const { context } = pass.position;
  const naming = !context.subagent && (await file.format.titleBeside?.(file.path, context.sessionId));
  yield pass.takeSteps(settled, naming ? [{ kind: 'title', naming, context }] : []);
}

/** One pass over a file's lines. */
class Pass {
  position: Position;
  readonly #file: Transcript;
  readonly #reading: PassOptions;
  readonly #recorder: Recorder;
  #lines: number;
  #offset: number;
  #unfinished = false;
  /** Of the current line, once it was needed. */
  #key: string | undefined;
  /** Malformed lines wait until some line has said which conversation and project they are in. */
  #unreadable: { id: string; reason: string }[] = [];

  constructor(file: Transcript, reading: PassOptions) {
    const { path, format, mtimeMs } = file;
    const known = { agent: format.agent, sessionId: nameOf(path), at: Math.floor(mtimeMs) };
    this.position = reading.from ?? { offset: 0, lines: 0, context: { ...known, ...format.begin?.(path) } };
    this.#file = file;
    this.#reading = reading;
    this.#recorder = new Recorder(copyOf(this.position.context), () => reading.cleaning);
    this.#lines = this.position.lines;
    this.#offset = this.position.offset;
  }

  read(line: Line): void {
    const recorder = this.#recorder;
    this.#unfinished = line.end === undefined;
    if (this.#unfinished && !this.#isFinished()) return;
    this.#lines++;
    this.#key = undefined;
    recorder.skipping = (line.end ?? this.#file.size) <= (this.#reading.skipTo ?? 0);
    const fault = this.#record(line);
    // A last line that does not parse is one that its writer has not finished, unless it is many lines run together.
    if (line.end === undefined && !(fault && line.bytes?.includes('}\r{'))) return;
    if (fault && !recorder.skipping) {
      const id = this.#keyOf(line);
      this.#unreadable.push({ id, reason: `${this.#file.path}, line ${this.#lines}: ${fault}` });
    }
    if (recorder.context.cwd) this.#reportUnreadable();
    if (line.end === undefined) return;
    this.#offset = line.end;
    this.#advance();
  }

  /** Ends the pass. True unless it takes more lines, or more silence, to know how the last turn ends. */
  rest(): boolean {
    const recorder = this.#recorder;
    const finished = this.#isFinished();
    this.#reportUnreadable();
    recorder.rest(finished, this.#reading.replyStands);
    if (!this.#unfinished) this.#advance();
    return finished || !(this.#unfinished || recorder.context.state === 'open');
  }

  takeSteps(settled: boolean, more: Step[] = []): (Step | Reached)[] {
    return [...this.#recorder.steps.take(), ...more, { kind: 'reached', position: this.position, settled }];
  }

  #isFinished(): boolean {
    return this.#recorder.context.at < this.#reading.finishedIfBefore;
  }

  #advance(): void {
    if (this.#recorder.holding || this.#unreadable.length > 0) return;
    this.position = { offset: this.#offset, lines: this.#lines, context: copyOf(this.#recorder.context) };
  }

  /** Records a line, and gives the reason if it is malformed. It never quotes the line. */
  #record(line: Line): string | undefined {
    const { bytes } = line;
    if (!bytes) return this.#damaged(line, '', `longer than ${MAX_LINE_BYTES / 1e6} MB`);
    const whole = bytes.length > BULK.minimum && bytes.at(-1) === CLOSING_BRACE;
    const isBulk = whole && this.#file.format.bulk.test(bytes.toString('latin1', 0, BULK.start));
    if (isBulk && !mayHideRecord(bytes.toString('latin1'))) return undefined;
    const text = utf8.decode(bytes).trim();
    const fault = text ? this.#parse(text, () => this.#keyOf(line)) : undefined;
    if (fault !== NOT_JSON) return fault && this.#damaged(line, text, fault);
    if (text.includes('}\r{')) return this.#damaged(line, text, 'lines must end in LF, not in CR alone');
    // Its writer has not finished it.
    if (line.end === undefined) return undefined;
    const faults = piecesOf(text).map((piece, index) => {
      const reason = this.#parse(piece, () => `${this.#keyOf(line)}.${index}`);
      return reason && this.#damaged(line, piece, reason);
    });
    return faults.find(Boolean);
  }

  #parse(text: string, key: () => string): string | undefined {
    try {
      const record: unknown = JSON.parse(text);
      if (!isRecord(record)) return 'not a JSON object';
      this.#file.format.read(record, this.#recorder, key);
      return undefined;
    } catch (error) {
      return faultOf(error);
    }
  }

  #damaged(line: Line, remains: string, reason: string): string {
    const whole = remains !== '' && reason !== NOT_JSON;
    const lost = this.#recorder.damaged(this.#keyOf(line), mayBePrivatePrompt(remains, { whole }));
    return lost ? reason + MAY_BE_PRIVATE : reason;
  }

  #keyOf(line: Line): string {
    return (this.#key ??= keyOf(`${basename(this.#file.path)}:${this.#lines}:${line.bytes?.toString().trim() ?? ''}`));
  }

  #reportUnreadable(): void {
    for (const { id, reason } of this.#unreadable.splice(0)) this.#recorder.unreadable(id, reason);
  }
}

function copyOf(context: Context): Context {
  return { ...context, own: context.own && { ...context.own } };
}

/** Why a record could not be read. An error that is not the record's fault is thrown again. */
export function faultOf(error: unknown): string {
  if (error instanceof SyntaxError) return NOT_JSON;
  if (error instanceof Refusal) return error.message;
  // A string or a nesting past the runtime's limits must not stop the rest of the file.
  if (error instanceof RangeError) return 'too large to process';
  throw error;
}
