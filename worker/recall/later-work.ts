// A turn's record says how things stood then. What came after is counted, and the likeliest part of it named.
import type { Memory } from '../contract/memory.ts';
import { plural } from '../contract/wording.ts';
import type { Db } from '../db/db.ts';
import { CHANGED_FILES, SHARES_A_FILE } from '../memory/shared-files.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { head } from '../text/text.ts';

export interface LaterWork {
  /** Why the record may no longer hold. */
  cause: string;
  /** The later turns that are likeliest to have undone it, in order. */
  ids: number[];
}

interface Row {
  id: number;
  /** Of the same conversation. */
  isOwn: number;
  sharesFiles: number;
  words: string;
}

/** Of each file's latest memories. */
const LOOKED_AT = 20;
/** So many later turns are "many", and so many of the first and of the last are compared with this one. */
const MANY = 8;
/** A later turn that left a change's files alone is about it if they share so much of their words. */
const SAME_SUBJECT = 0.12;

/** In conversations. */
const OLD_AFTER = 20;

const LATER = `
  SELECT id, session_id = @sessionId AS isOwn, title || ' ' || substr(narrative, 1, 300) AS words, ${SHARES_A_FILE} AS sharesFiles
  FROM memories WHERE id IN (
    SELECT id FROM memories INDEXED BY memories_by_conversation WHERE session_id = @sessionId AND at > @at
    UNION SELECT later.value FROM memory_files own CROSS JOIN json_each((
      SELECT json_group_array(memory_id) FROM (
        SELECT memory_id FROM memory_files WHERE project_id = @projectId AND path = own.path
        ORDER BY memory_id DESC LIMIT ${LOOKED_AT}))) later
    WHERE own.memory_id = @id
  ) AND kind = 'summary' AND current AND at > @at ORDER BY at`;

const LATER_IN_CONVERSATION = `
  SELECT id FROM memories INDEXED BY memories_by_conversation WHERE session_id = @sessionId AND at > @at AND kind = 'summary'`;

/** Only a turn's record is overtaken by later work, and not once the user has made it their own. */
function canBeOvertaken({ kind, pinned, edited }: Memory): boolean {
  return kind === 'summary' && !pinned && !edited;
}

/** An answer that the conversation went on to act on has too often been overturned to be given at all. */
export function isOvertakenAnswer(db: Db, memory: Memory): boolean {
  const { sessionId, at, files } = memory;
  if (!canBeOvertaken(memory) || files.length > 0) return false;
  return db.value(`${LATER_IN_CONVERSATION} AND ${CHANGED_FILES}`, { sessionId, at }) !== undefined;
}

/** The last two turns of its conversation that changed a turn's files again, oldest first. */
export function reworksOf(db: Db, memory: Memory): number[] {
  const { id, sessionId, at } = memory;
  if (!canBeOvertaken(memory)) return [];
  const latest = `${LATER_IN_CONVERSATION} AND current AND ${SHARES_A_FILE} ORDER BY at DESC LIMIT 2`;
  return db.values<number>(latest, { id, sessionId, at }).reverse();
}

export function laterWork(db: Db, memory: Memory): LaterWork | undefined {
  const { id, projectId, sessionId, at, files, title, narrative } = memory;
  if (!canBeOvertaken(memory)) return undefined;
  const later = db.sql<Row>(LATER).all({ id, projectId, sessionId, at });
  const reworks = later.filter(({ sharesFiles }) => sharesFiles);
  const own = terms(`${title} ${head(narrative, 600)}`);
  const [closest] = (reworks.length > 0 ? reworks : later)
    .filter((_, index, all) => index < MANY || index >= all.length - MANY)
    .map((turn) => ({ id: turn.id, likeness: overlap(terms(turn.words), own) }))
    .sort((a, b) => b.likeness - a.likeness);
  if (!closest || reworks.length === 0)
    return closest && (files.length === 0 || closest.likeness >= SAME_SUBJECT)
      ? { cause: 'that conversation went on with other turns', ids: [closest.id] }
      : workSince(db, memory);
  const lastOwn = reworks.findLast(({ isOwn }) => isOwn);
  return {
    cause: `these files were changed again in ${reworks.length >= MANY ? 'many later turns' : plural(reworks.length, 'later turn')}`,
    ids: reworks.filter((turn) => turn.id === closest.id || turn === lastOwn).map((turn) => turn.id),
  };
}

/** What a turn speaks of is often renamed or dropped in other files than its own. */
function workSince(db: Db, memory: Memory): LaterWork | undefined {
  return isOld(db, memory) ? { cause: `${OLD_AFTER} or more conversations have come since`, ids: [] } : undefined;
}

export function isOld(db: Db, { projectId, at }: Memory): boolean {
  const later = db.value(
    `SELECT 1 FROM conversations WHERE project_id = ? AND last_at > ? LIMIT 1 OFFSET ${OLD_AFTER}`,
    projectId,
    at,
  );
  return later !== undefined;
}
