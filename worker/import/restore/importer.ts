import { createReadStream } from 'node:fs';
import * as z from 'zod';
import { parse, Refusal } from '../../contract/rpc.ts';
import { decode, hasCode } from '../../core/files.ts';
import { inSlices } from '../../core/slices.ts';
import { FORMAT, headerSchema, recordSchema, type ExportRecord } from '../../export/records.ts';
import { ingestTitle } from '../../ingest/title.ts';
import { linkReplacement } from '../../memory/standing.ts';
import { addMark, markForgottenUntil } from '../../privacy/marks.ts';
import { addPastPause } from '../../privacy/pauses.ts';
import type { Importer, ImportRun } from '../kit/importer.ts';
import { noteConflicts } from './conflicts.ts';
import { restoreConversation, restoreProject, restoreTurn } from './conversations.ts';
import { restoreHalfCall, restoreJob } from './jobs.ts';
import { keepDistinct, restoreDeletedOrigin, restoreDeletion, restoreMemory } from './memories.ts';
import { restoreOpened, restoreReceipt } from './receipts.ts';
import { Restoring } from './restoring.ts';
import { restoreModelCall } from './usage.ts';

/** Several times the longest line that an export can have, which is a full batch of calls. */
const MAX_LINE_CHARACTERS = 32_000_000;

export const exportImporter: Importer = {
  format: 'export',
  recognises: (start) => /^\s*\{[^{}]*?"record"\s*:\s*"cairn-export"/i.test(decode(start.subarray(0, 4096))),
  orderOf: () => '0',
  read: restore,
};

/** Where in the file the reading is. */
interface Position {
  line: number;
  /** Undefined until the header has been read. */
  records?: number;
  ended?: boolean;
}

/** What stands before a damaged line stays restored, since a damaged export may be the only copy. */
async function restore(path: string, run: ImportRun): Promise<void> {
  const { core, signal } = run;
  const restoring = new Restoring(run);
  const position: Position = { line: 0 };
  const refusal = (reason: string): Refusal =>
    new Refusal(`Line ${position.line}: ${reason}${position.records ? ' The lines before it were restored.' : ''}`);

  const take = async (lines: string[]): Promise<void> => {
    let fault: Refusal | undefined;
    const texts = lines.values();
    const step = (): boolean => {
      const { value: text, done } = texts.next();
      if (done) return false;
      position.line++;
      try {
        if (text.trim()) takeLine(restoring, position, text);
      } catch (error) {
        // Thrown from here, it would roll back the good lines of this slice.
        if (!(error instanceof Refusal)) throw error;
        fault = error;
      }
      core.changed('activity', 'memories', 'usage');
      return !fault;
    };
    await inSlices(core.db, step, signal);
    core.db.transaction(() => noteConflicts(restoring));
    run.progress({ memories: restoring.added });
    restoring.added = 0;
    if (fault) throw refusal(fault.message);
  };

  const decoder = new TextDecoder('utf-8', { fatal: true });
  let rest = '';
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
      const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      await take(lines);
      if (signal.aborted) return;
      run.progress({ bytes: chunk.length });
      if (rest.length <= MAX_LINE_CHARACTERS) continue;
      position.line++;
      throw refusal(`It is longer than ${MAX_LINE_CHARACTERS} characters.`);
    }
  } catch (error) {
    if (!hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw error;
    position.line++;
    throw refusal('The text from here on is not valid UTF-8.');
  }
  await take([rest]);
  if (!position.ended && !signal.aborted) throw refusal('The export is cut off here: its end line is missing.');
}

function takeLine(restoring: Restoring, position: Position, text: string): void {
  if (position.ended) throw new Refusal('There is more after the end line. Import each export as a file of its own.');
  if (position.records === undefined) {
    const { format } = parse(headerSchema, jsonOf(text));
    if (format > FORMAT)
      throw new Refusal(`A newer Cairn wrote this (format ${format}; this one reads up to ${FORMAT}). Update Cairn.`);
    position.records = 0;
    return;
  }
  const record = recordOf(jsonOf(text));
  if (record.record !== 'end') {
    store(restoring, record);
    position.records++;
  } else if (record.records === position.records) position.ended = true;
  else throw new Refusal(`The export should have ${record.records} records, but has ${position.records}.`);
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the line, which has not been cleaned.
    throw new Refusal('It is not a whole line of JSON, so the export is cut off or damaged.', { cause: error });
  }
}

let compiledSchema: typeof recordSchema | undefined;

function recordOf(json: unknown): ExportRecord {
  try {
    return parse((compiledSchema ??= z.compile(recordSchema)), json);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`The record is damaged (${error.message}).`) : error;
  }
}

/** Each of these refuses a record before it writes any of it. */
function store(restoring: Restoring, record: Exclude<ExportRecord, { record: 'end' }>): void {
  switch (record.record) {
    case 'forgotten':
      return addMark(restoring.core.db, record.key);
    case 'forgottenConversation':
      return markForgottenUntil(restoring.core.db, record.sessionId, record.until);
    case 'pause':
      return addPastPause(restoring.core, record);
    case 'project':
      return restoreProject(restoring, record);
    case 'conversation':
      return restoreConversation(restoring, record);
    case 'turn':
      return restoreTurn(restoring, record);
    case 'job':
      return restoreJob(restoring, record);
    case 'halfCall':
      return restoreHalfCall(restoring, record);
    case 'agentTitle':
      return ingestTitle(restoring.core, record.sessionId, record);
    case 'deleted':
      return restoreDeletion(restoring, record);
    case 'distinct':
      return keepDistinct(restoring, record);
    case 'deletedOrigin':
      return restoreDeletedOrigin(restoring, record);
    case 'memory':
      return restoreMemory(restoring, record);
    case 'superseded':
      return linkReplacement(restoring.core.db, restoring.memories.of(record.memory), restoring.memories.of(record.by));
    case 'modelCall':
      return restoreModelCall(restoring, record);
    case 'receipt':
      return restoreReceipt(restoring, record);
    case 'opened':
      return restoreOpened(restoring, record);
  }
}
