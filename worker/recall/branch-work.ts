import { isScripted } from '../conversations/prompts.ts';
import { LASTING } from '../memory/read.ts';
import { branchIn } from './current-branch.ts';
import { describer, headline, LENGTHS } from './describe.ts';
import type { MemoryKind } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { DAY } from '../core/clock.ts';
import type { Db } from '../db/db.ts';
import { CHANGED_FILES } from '../memory/shared-files.ts';
import { isWithheldById } from '../memory/withheld.ts';
import { isTakenBack, turnsOf } from '../memory/turn-fate.ts';
import { oneLine } from '../text/text.ts';
import type { Proposal, Scene } from './items.ts';

/** Work that is this much older than the project's latest is not where anyone stopped. */
const RECENT = { branch: 30 * DAY, trunk: 3 * DAY };
const LOOKED_AT = 60;
const MOST = { found: 2, saved: 3 };

interface Row {
  id: number;
  sessionId: string | null;
  at: number;
  branch: string | null;
  kind: MemoryKind;
  isChange: number;
  isOpen: number;
}

const ROWS = `SELECT id, session_id AS sessionId, at, branch, kind, ${CHANGED_FILES} AS isChange,
    coalesce(sections ->> 'nextSteps', '') <> '' AS isOpen
  FROM memories`;

/** Where work stopped on this branch, or else on the one that it was cut from, and what was settled there. */
export function branchWork({ core, projectId, root }: Scene, given: number[]): Proposal[] {
  const { db } = core;
  const { branch, shared, parent } = branchIn(root);
  const latest = db
    .sql<Row>(`${ROWS} WHERE project_id = ? AND current ORDER BY at DESC, id DESC LIMIT ${LOOKED_AT}`)
    .all(projectId ?? null);
  const on = (name: string | undefined | null): Row[] =>
    db
      .sql<Row>(
        `${ROWS} INDEXED BY memories_by_branch WHERE project_id = ? AND branch = ? AND current ORDER BY at DESC, id DESC LIMIT ${LOOKED_AT}`,
      )
      .all(projectId ?? null, name ?? null);
  const own = shared ? latest.filter((row) => branch === null || (row.branch ?? branch) === branch) : on(branch);
  const inherited = own.length === 0;
  const since = (latest[0]?.at ?? 0) - (shared ? RECENT.trunk : RECENT.branch);
  const rows = (inherited ? on(parent) : own).filter(({ at }) => at >= since);
  // Where work is done on branches, what was last done on the trunk has seldom to do with what comes next.
  const changing = latest.filter(({ isChange }) => isChange);
  const onlyOpen =
    shared && changing.filter((row) => own.includes(row)).length < (changing.length * 2) / 3 && changing.length > 5;
  const heading = inherited
    ? `Latest work on ${oneLine(parent ?? '', 80)}, which this branch was cut from`
    : `Where work stopped${branch ? ` on ${oneLine(branch, 80)}` : ''}`;
  const saved = savedLately(db, projectId, (latest[0]?.at ?? 0) - RECENT.branch)
    .filter((row) => branch === null || row.branch === null || row.branch === branch || row.branch === parent)
    .filter(({ id }) => !given.includes(id));
  const last = stopOf(core, rows, onlyOpen);
  const sameWork = rows.filter(
    ({ kind, sessionId }) => kind === 'summary' && (!shared || sessionId === last?.sessionId),
  );
  const earlier = {
    ids: sameWork.map(({ id }) => id),
    label: shared ? 'Earlier in that conversation' : 'Earlier on that branch',
  };
  // A model tells what the last turn found in memories of their own.
  const [lastTurn] = turnsOf(db, last?.id ?? 0);
  const found = rows.filter(({ id, kind }) => kind === 'observation' && lastTurn && turnsOf(db, id)[0] === lastTurn);
  const why = 'The latest work on this branch';
  return [
    ...(last ? [{ id: last.id, heading, why, earlier, line: withNextSteps(db) }] : []),
    ...found.slice(0, MOST.found).map(({ id }) => ({ id, heading, why })),
    ...saved
      .slice(0, MOST.saved)
      .map(({ id }) => ({ id, heading: 'Settled lately', why: 'Saved lately on this branch' })),
  ].filter(({ id }) => !given.includes(id));
}

/** Decisions and dead ends, and whatever the user or the agent saved on purpose. Latest first. */
function savedLately(db: Db, projectId: number | undefined, since: number): { id: number; branch: string | null }[] {
  return db
    .sql<{ id: number; branch: string | null }>(
      `SELECT id, branch FROM memories INDEXED BY memories_lasting
       WHERE project_id = ? AND at >= ? AND current
         AND ${LASTING}
       ORDER BY at DESC, id DESC LIMIT ${LOOKED_AT}`,
    )
    .all(projectId ?? null, since);
}

/** The last turn that changed something or left something open. A question in passing, or a script's run, is no place to have stopped. */
function stopOf(core: Core, rows: Row[], onlyOpen: boolean): Row | undefined {
  const { db } = core;
  const turns = rows.filter(({ id, kind }) => kind === 'summary' && !isTakenBack(db, { id }));
  const typed = (id: number): boolean => !isScripted(db, turnsOf(db, id)[0]);
  const isLast = (row: Row): boolean => row === turns.find(({ sessionId }) => sessionId === row.sessionId);
  const worked = turns.filter((row) => row.isChange || (row.isOpen && isLast(row) && typed(row.id)));
  const mayBeTold = ({ id }: Row): boolean => !isWithheldById(core, id);
  const last = worked.find(mayBeTold) ?? turns.find((row) => typed(row.id) && mayBeTold(row));
  return last && (!onlyOpen || (last.isOpen && isLast(last))) ? last : undefined;
}

/** Steps that a turn left open have been overtaken once its conversation went on. */
function withNextSteps(db: Db): Proposal['line'] {
  return (memory) => {
    const wentOn = db.value(
      "SELECT 1 FROM memories WHERE session_id = ? AND kind = 'summary' AND current AND at > ?",
      memory.sessionId,
      memory.at,
    );
    const steps = wentOn ? '' : (memory.sections?.nextSteps ?? '');
    const describe = describer(memory);
    // It must fit whatever was said after it, and leave room for the earlier work.
    const told = (length: number): string =>
      length < LENGTHS.some ? headline(memory) : describe(Math.max(0, length - LENGTHS.detail));
    return (length) =>
      told(length) + (steps && ` Left open: ${oneLine(steps.replaceAll('\n', ' · '), 120 + length / 3)}`);
  };
}
