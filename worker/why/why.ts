import { posix } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import type { FileChange, FileStory } from '../contract/why.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { briefsWhere, getMemory, sourcesOf } from '../memory/read.ts';
import { IS_CURRENT, LATEST_FIRST, ROWS_A_STEP, walkBack } from '../memory/walk.ts';
import { isTakenBack, promptBehind, turnsOf } from '../memory/turn-fate.ts';
import { isWithheld, isWithheldById } from '../memory/withheld.ts';
import { isVague } from '../observer/local/request.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { locate } from '../projects/projects.ts';
import { accountOf } from '../recall/describe.ts';
import { aboutAll, excerpter } from '../recall/excerpt.ts';
import { freshnessOf } from '../recall/freshness.ts';
import { laterWords } from '../recall/last-word.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';
import { reworksOf } from '../recall/later-work.ts';
import { terms } from '../search-engine/terms.ts';
import type { Search } from '../search/search.ts';
import { turnsBehindTitle } from '../stories/work.ts';
import { oneLine } from '../text/text.ts';
import { commitsIn } from '../tool-calls/facts.ts';
import { atPath, storedPath } from './path.ts';

const LENGTH = { request: 300, reason: 360, answer: 300 };
const MOST_NOTES = 10;
/** How many turns back the request behind a "yes" is looked for. */
const LEAD_UP = 3;

/** What shaped a file or folder: the turns that changed it, and what was settled about it. */
export async function why(core: Core, search: Search, query: Parsed<'why'>): Promise<FileStory> {
  const { db } = core;
  const { projectId, limit } = query;
  const path = storedPath(db, query);
  const pace = pacer(db);
  const notes: Memory[] = [];
  const turns: Memory[] = [];
  const take = async (ids: number[], into: Memory[], most: number): Promise<number> => {
    let read = 0;
    while (read < ids.length && into.length < most) {
      await pace();
      const memory = getMemory(db, ids[read++] ?? 0);
      if (memory && mayBeGiven(core, memory)) into.push(memory);
    }
    return read;
  };
  for await (const ids of memoriesAt(db, { projectId, path }, "kind <> 'summary'")) {
    await take(ids, notes, MOST_NOTES);
    if (notes.length === MOST_NOTES) break;
  }
  let earlier = 0;
  for await (const ids of memoriesAt(db, { projectId, path }, "kind = 'summary'"))
    earlier += ids.length - (await take(ids, turns, limit));

  // A later turn that is listed itself needs no mention under an earlier one.
  const listed = new Set(turns.flatMap(({ id }) => turnsOf(db, id)));
  const remarksOn = (memory: Memory): string => {
    const { unmergedBranch } = freshnessOf(core, memory, query.cwd && locate(query.cwd).root);
    // The lead-up is told apart.
    const alone = { ...memory, sections: memory.sections && { ...memory.sections, request: undefined } };
    const later = laterWords(core, search, alone, {
      isKnown: ({ turnId }) => memory.kind === 'summary' && listed.has(turnId),
    });
    const sequels = reworksOf(db, memory)
      .filter((sequel) => turns.some(({ id }) => id === sequel))
      .map((id) => `#${id}`);
    return [
      unmergedBranch && '[Its branch is not merged here]',
      sequels.length > 0 && `[Reworked later in that conversation, in ${sequels.join(' and ')}]`,
      later.text.trim(),
    ]
      .filter(Boolean)
      .join(' ');
  };
  const story: FileStory = { projectId, path, notes: [], changes: [], earlier };
  for (const memory of notes) {
    await pace();
    story.notes.push(
      ...briefsWhere(db, 'id = ?', memory.id).map((brief) => ({ ...brief, remarks: remarksOn(memory) })),
    );
  }
  for (const memory of turns) {
    await pace();
    story.changes.push({ ...changeOf(core, memory, path), remarks: remarksOn(memory) });
  }
  return story;
}

/** The ids of the current ones, latest first, some at a time. A folder may have most of a project's. */
async function* memoriesAt(
  db: Db,
  place: { projectId: number; path: string },
  ofKind: string,
): AsyncGenerator<number[]> {
  const read = (clause: string, values: object): number[] =>
    db.values(`SELECT id FROM memories WHERE ${ofKind} AND ${IS_CURRENT} AND ${clause} ${LATEST_FIRST}`, values);
  const atIt = `SELECT memory_id FROM memory_files WHERE ${atPath(place.path)}`;
  if (!db.value(`${atIt} LIMIT 1 OFFSET ${ROWS_A_STEP}`, place)) return yield read(`id IN (${atIt})`, place);
  // Without the plus, SQLite would go through all files of the folder for each memory.
  const hasIt = `EXISTS (SELECT 1 FROM memory_files WHERE +${atPath(place.path)} AND memory_id = memories.id)`;
  for await (const { clause, values } of walkBack(db, place))
    yield read(`${clause} AND ${hasIt}`, { ...values, ...place });
}

function changeOf(core: Core, memory: Memory, path: string): Omit<FileChange, 'remarks'> {
  const { db } = core;
  const { id, at, title, branch, sessionId } = memory;
  const request = requestOf(db, memory);
  return {
    memoryId: id,
    at,
    title,
    branch,
    sessionId,
    conversation: isTitleWithheld(core, sessionId) ? '' : (sourcesOf(db, id)[0]?.title ?? ''),
    request,
    leadUp: request && isVague(request) ? leadUpTo(core, memory) : null,
    reason: excerpter(accountOf(memory), aboutAll(terms(posix.basename(path))))(LENGTH.reason),
    commits: commitsIn(memory),
  };
}

function isTitleWithheld(core: Core, sessionId: string | null): boolean {
  return excludesAnything(core) && turnsBehindTitle(core.db, sessionId).some((id) => isWithheldById(core, id));
}

function requestOf(db: Db, memory: Memory): string {
  return oneLine(promptBehind(db, memory), LENGTH.request);
}

function leadUpTo(core: Core, { id, sessionId, at }: Memory): FileChange['leadUp'] {
  const { db } = core;
  const before = db
    .values<number>(
      `SELECT id FROM memories INDEXED BY memories_by_conversation WHERE session_id = ? AND kind = 'summary' AND current
         AND (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ${LEAD_UP}`,
      sessionId,
      at,
      id,
    )
    .flatMap((earlier) => getMemory(db, earlier) ?? [])
    .filter((memory) => !isTakenBack(db, memory));
  const [previous] = before;
  const asking = before.find((memory) => !isVague(requestOf(db, memory)));
  if (!previous || !asking || isWithheld(core, previous) || isWithheld(core, asking)) return null;
  return {
    memoryId: previous.id,
    request: requestOf(db, asking),
    answer: excerpter(accountOf(previous))(LENGTH.answer),
  };
}
