import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../../contract/rpc.ts';
import { MINUTE } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import { statIfAny } from '../../core/files.ts';
import { inSlices } from '../../core/slices.ts';
import type { History, Reading } from '../kit/agent.ts';
import { faultOf, FINISHED_AFTER, MAY_BE_PRIVATE } from '../kit/pass.ts';
import { folderIn } from '../kit/profiles.ts';
import type { Context } from '../kit/context.ts';
import { Recorder } from '../kit/recorder.ts';
import { cleaningOf, StepWriter } from '../kit/steps.ts';
import { OpenCodeDatabase, type MessageKey, type Session } from './database.ts';
import { isComplete, messageOf, recordMessage } from './messages.ts';

interface Cursor {
  /** Messages up to this time were there before Cairn. They are read only to learn which turns are private. */
  floor: number;
  /** Conversations that were last updated before this time have been read to their end. */
  since: number;
  /** How far each recent conversation has been read. An older one that is taken up again is read from its start. */
  recent: Record<string, Place>;
  /** The files' stamp when nothing was left to read or to wait for. */
  stamp: string | null;
}

interface Place {
  after?: MessageKey;
  context: Context;
}

/** A row's time is taken a little before its commit. */
const COMMIT_LAG = MINUTE;
/** What a conversation is called until it has a title. */
const PLACEHOLDER = /^New session - \d{4}-/;
/** The bytes of a database that has no table yet. */
const FIRST_PAGE = 4096;
const BY_THE_AGENT = '"role":"assistant"';
const DATABASE = /(?<=(?:^|[\\/])opencode(?:-[\w.-]+)?\.db)(?:-wal)?$/;

/** OpenCode keeps all conversations in one database, and updates rows in place. A message is read once it is complete. */
export const history: History = {
  folders: (profile) => [join(folderIn(profile, 'XDG_DATA_HOME', '.local/share'), 'opencode')],
  mayHoldHistory: () => false,
  sourceOf: (path) => (DATABASE.test(path) ? path.replace(DATABASE, '') : undefined),
  recognisesAt: (start, path) =>
    start.toString('latin1', 0, 15) === 'SQLite format 3' &&
    (DATABASE.test(path) || start.includes('fk_part_message_id'))
      ? 0
      : undefined,
  nameOf: (source) => basename(source),
  orderOf: () => '0',
  hasChanged: (source, cursor) => (JSON.parse(cursor) as Cursor).stamp !== stampOf(source),
  async cursorAtEnd(source) {
    const floor = isBlank(source) ? 0 : await latestTimeIn(source);
    return JSON.stringify({ floor, since: floor, recent: {}, stamp: null } satisfies Cursor);
  },
  async read(core, source, reading) {
    if (reading.mayGrow && isBlank(source)) return undefined;
    return withDatabase(source, (database) => readFrom(core, source, database, reading));
  },
};

/** While OpenCode makes its database it waits for no lock, so a reader's would end it with "database is locked". */
function isBlank(source: string): boolean {
  return statSync(source).size <= FIRST_PAGE && !statIfAny(`${source}-wal`)?.size;
}

function latestTimeIn(source: string): Promise<number> {
  return withDatabase(source, async (database) => (database.hasTables() ? database.latestTime() : 0)).catch(
    (error: unknown) => {
      // Without a cursor, all of its history would be taken for new work once it can be read.
      if (error instanceof Refusal) return Date.now();
      throw error;
    },
  );
}

async function withDatabase<Value>(path: string, use: (database: OpenCodeDatabase) => Promise<Value>): Promise<Value> {
  // SQLite's own error would not say that the file is gone.
  statSync(path);
  const database = new OpenCodeDatabase(path);
  try {
    return await use(database);
  } finally {
    database.close();
  }
}

/** Reading makes an empty log where there was none, which is no change. */
function stampOf(source: string): string {
  const files = [statSync(source), statIfAny(`${source}-wal`)];
  return files.map((stats) => (stats?.size ? `${stats.size} ${stats.mtimeMs}` : '')).join();
}

async function readFrom(
  core: Core,
  source: string,
  database: OpenCodeDatabase,
  reading: Reading,
): Promise<number | undefined> {
  const stamp = stampOf(source);
  if (!database.hasTables()) {
    if (reading.mayGrow) return undefined;
    throw new Refusal('It holds no conversations. If it is a copy, copy its -wal file too.');
  }
  const cursor: Cursor = {
    floor: 0,
    since: 0,
    recent: {},
    ...(JSON.parse(reading.cursor ?? '{}') as object),
    stamp: null,
  };
  const save = (): void => reading.onSlice({ cursor: () => JSON.stringify(cursor), bytes: 0 });
  const sessions = database.sessions(cursor.since - COMMIT_LAG, Object.keys(cursor.recent));
  const stored = cursor.recent;
  cursor.recent = Object.fromEntries(sessions.flatMap(({ id }) => (stored[id] ? [[id, stored[id]]] : [])));
  const now = core.clock.now();
  let wakeAt = Infinity;

  for (const session of sessions) {
    const known = cursor.recent[session.id];
    // Undo deletes messages. Reading again shows which turn the next prompt follows.
    const place = known && (!known.after || database.message(known.after.id)) ? known : startOf(session);
    const keys = database.messagesAfter(session.id, place.after);
    if (!known && keys.every(({ createdAt }) => createdAt <= cursor.floor)) continue;
    const lastAt = Math.max(session.updatedAt, (keys.at(-1) ?? place.after)?.createdAt ?? 0);
    const finishedAt = reading.mayGrow ? Math.min(lastAt, now) + FINISHED_AFTER : now;
    const finished = finishedAt <= now;
    // The settings may change between two slices, and the cleaning with them.
    const recorder = new Recorder({ ...place.context }, () => cleaningOf(core));
    const writer = new StepWriter(core, { importId: reading.importId });
    const write = (): void => recorder.steps.take().forEach((one) => writer.write(one));
    let index = 0;

    const step = (): boolean => {
      const key = keys[index];
      if (key) recorder.skipping = key.createdAt <= cursor.floor;
      if (key && readMessage(database, session, keys.slice(index, index + 20), finished, recorder, source)) {
        index++;
        write();
        if (!recorder.holding)
          cursor.recent[session.id] = { after: key, context: writer.completed({ ...recorder.context }) };
        return true;
      }
      if (!PLACEHOLDER.test(session.title)) recorder.titles.name({ text: session.title, chosen: false });
      if (finished) {
        recorder.rest(true);
        delete cursor.recent[session.id];
      } else {
        cursor.recent[session.id] ??= place;
        if (key || recorder.context.state === 'open') wakeAt = Math.min(wakeAt, finishedAt);
      }
      write();
      return false;
    };
    await inSlices(core.db, step, reading.signal);
    await core.db.nextSlice();
    if (reading.signal.aborted) return undefined;
    cursor.since = Math.max(cursor.since, Math.min(session.updatedAt, now));
  }
  if (wakeAt === Infinity) cursor.stamp = stamp;
  core.db.unsynced(save);
  return wakeAt === Infinity ? undefined : wakeAt;
}

function startOf({ id, root, directory, createdAt }: Session): Place {
  const subagent = root !== id;
  const context = { agent: 'opencode', sessionId: root, cwd: directory, startFolder: directory, at: createdAt };
  return { context: { ...context, subagent, agentId: subagent ? id : undefined } };
}

/** Reads the first of these messages. False if it may still change, which is so until the agent has begun a later one. */
function readMessage(
  database: OpenCodeDatabase,
  session: Session,
  [key, ...later]: MessageKey[],
  finished: boolean,
  recorder: Recorder,
  source: string,
): boolean {
  const json = key && database.message(key.id);
  if (!key || json === undefined) return false;
  // The database is asked out here, since a lock on it is no fault of the message.
  const parts = database.parts(key.id);
  const mayChange = !finished && !later.some(({ id }) => database.message(id)?.includes(BY_THE_AGENT));
  try {
    const message = messageOf(json);
    if (mayChange && !isComplete(message, parts)) return false;
    recordMessage(message, parts, session, recorder);
  } catch (error) {
    const fault = faultOf(error);
    const lost = recorder.damaged(key.id, !json.includes(BY_THE_AGENT));
    if (!recorder.skipping)
      recorder.unreadable(key.id, `${source}, message ${key.id}: ${fault}${lost ? MAY_BE_PRIVATE : ''}`);
  }
  return true;
}
