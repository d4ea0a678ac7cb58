import { posix } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import type { FileChange, FileStory } from '../contract/why.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { briefsWhere, getMemory, sourcesOf } from '../memory/read.ts';
import { promptBehind, turnsOf } from '../memory/turn-fate.ts';
import { isVague } from '../observer/local/request.ts';
import { locate } from '../projects/projects.ts';
import { accountOf, isTakenBack } from '../recall/describe.ts';
import { aboutAll, excerpter } from '../recall/excerpt.ts';
import { freshnessOf } from '../recall/freshness.ts';
import { laterWords } from '../recall/last-word.ts';
import { mayBeGiven } from '../recall/may-be-given.ts';
import { sequelsOf } from '../recall/sequels.ts';
import { terms } from '../search-engine/terms.ts';
import type { Search } from '../search/search.ts';
import { oneLine } from '../text/text.ts';
import { commitsIn } from '../tool-calls/facts.ts';
import { atPath, storedPath } from './path.ts';

const LENGTH = { request: 300, reason: 360, answer: 300 };
const MOST_NOTES = 10;
/** How many turns back the request behind a "yes" is looked for. */
const LEAD_UP = 3;
const ROWS_A_STEP = 2000;

/** What shaped a file or folder: the turns that changed it, and what was settled about it. */
export async function why(core: Core, search: Search, query: Parsed<'why'>): Promise<FileStory> {
  const { db } = core;
  const { projectId, limit } = query;
  const path = storedPath(db, query);
  const pace = pacer(db);
  const about = await memoriesAt(db, projectId, path);
  const latest = async (summaries: boolean, most: number): Promise<{ memories: Memory[]; unread: number }> => {
    const ids = about.filter(({ kind }) => (kind === 'summary') === summaries).map(({ id }) => id);
    const memories: Memory[] = [];
    let read = 0;
    while (read < ids.length && memories.length < most) {
      await pace();
      const memory = getMemory(db, ids[read++] ?? 0);
      if (memory && mayBeGiven(core, memory)) memories.push(memory);
    }
    return { memories, unread: ids.length - read };
  };
  const notes = await latest(false, MOST_NOTES);
  const turns = await latest(true, limit);

  // A later turn that is listed itself needs no mention under an earlier one.
  const listed = new Set(turns.memories.flatMap(({ id }) => turnsOf(db, id)));
  const remarksOn = (memory: Memory): string => {
    const { unmergedBranch } = freshnessOf(core, memory, query.cwd && locate(query.cwd).root);
    // The lead-up is told apart.
    const alone = { ...memory, sections: memory.sections && { ...memory.sections, request: undefined } };
    const later = laterWords(core, search, alone, ({ turnId }) => memory.kind === 'summary' && listed.has(turnId));
    const sequels = sequelsOf(db, memory)
      .filter((sequel) => turns.memories.some(({ id }) => id === sequel))
      .map((id) => `#${id}`);
    return [
      unmergedBranch && '[Its branch is not merged here]',
      sequels.length > 0 && `[Reworked later in that conversation, in ${sequels.join(' and ')}]`,
      later.text.trim(),
    ]
      .filter(Boolean)
      .join(' ');
  };
  const story: FileStory = { projectId, path, notes: [], changes: [], earlier: turns.unread };
  for (const memory of notes.memories) {
    await pace();
    story.notes.push(
      ...briefsWhere(db, 'id = ?', memory.id).map((brief) => ({ ...brief, remarks: remarksOn(memory) })),
    );
  }
  for (const memory of turns.memories) {
    await pace();
    story.changes.push({ ...changeOf(db, memory, path), remarks: remarksOn(memory) });
  }
  return story;
}

type Dated = Pick<Memory, 'id' | 'kind' | 'at'>;

/** The current ones, latest first. A folder may have most of a project's, so they are read in steps that let hooks through. */
async function memoriesAt(db: Db, projectId: number, path: string): Promise<Dated[]> {
  const list = db.value<string>(`SELECT json_group_array(memory_id) FROM memory_files WHERE ${atPath(path)}`, {
    projectId,
    path,
  });
  // In the order of the table, each of its pages is read once.
  const ids = Float64Array.from(JSON.parse(list ?? '[]') as number[])
    .sort()
    .filter((id, index, all) => id !== all[index - 1]);
  const read = db.sql<Dated>(
    'SELECT memories.id, kind, at FROM json_each(?) CROSS JOIN memories ON memories.id = value WHERE current',
  );
  const found: Dated[] = [];
  const pace = pacer(db);
  for (let start = 0; start < ids.length; start += ROWS_A_STEP) {
    await pace();
    found.push(...read.all(`[${ids.subarray(start, start + ROWS_A_STEP).join()}]`));
  }
  return found.sort((a, b) => b.at - a.at || b.id - a.id);
}

function changeOf(db: Db, memory: Memory, path: string): Omit<FileChange, 'remarks'> {
  const { id, at, title, branch, sessionId } = memory;
  const request = requestOf(db, memory);
  return {
    memoryId: id,
    at,
    title,
    branch,
    sessionId,
    conversation: sourcesOf(db, id)[0]?.title ?? '',
    request,
    leadUp: request && isVague(request) ? leadUpTo(db, memory) : null,
    reason: excerpter(accountOf(memory), aboutAll(terms(posix.basename(path))))(LENGTH.reason),
    commits: commitsIn(memory),
  };
}

function requestOf(db: Db, memory: Memory): string {
  return oneLine(promptBehind(db, memory), LENGTH.request);
}

function leadUpTo(db: Db, { id, sessionId, at }: Memory): FileChange['leadUp'] {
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
  const request = before.map((memory) => requestOf(db, memory)).find((text) => !isVague(text));
  return previous && request
    ? { memoryId: previous.id, request, answer: excerpter(accountOf(previous))(LENGTH.answer) }
    : null;
}
