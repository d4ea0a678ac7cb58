// A trigger takes a memory's files, concepts and count along.
import type { Db } from '../db/db.ts';
import type { MoveOfWork, PartOfMove } from '../projects/projects.ts';

/** False if none was left. */
export function moveSomeMemories(db: Db, move: PartOfMove): boolean {
  return db.sql('UPDATE memories SET project_id = @into WHERE project_id = @from LIMIT @most').run(move).changes > 0;
}

/** Moves the memories of a conversation whose jobs have all moved. One with no job goes only if the whole conversation does. */
export function moveMemoriesAfterJobs(db: Db, { turnId, ...move }: MoveOfWork): void {
  db.sql(
    `UPDATE memories SET project_id = @into WHERE session_id = @sessionId AND +project_id = @from AND coalesce((
       SELECT min(jobs.project_id = @into) FROM memory_sources JOIN jobs ON jobs.id = job_id WHERE memory_id = memories.id
     ), @whole)`,
  ).run({ ...move, whole: Number(turnId === undefined) });
}
