// A trigger takes a memory's files, concepts and count along.
import type { Db } from '../db/db.ts';
import type { Move } from '../projects/projects.ts';

export function moveMemories(db: Db, move: Move): void {
  db.sql('UPDATE memories SET project_id = @into WHERE project_id = @from').run(move);
}

/** Moves the memories of a conversation whose jobs have all moved. One with no job goes only if the whole conversation does. */
export function moveMemoriesAfterJobs(db: Db, { turnId, ...move }: Move): void {
  db.sql(
    `UPDATE memories SET project_id = @into WHERE session_id = @sessionId AND +project_id = @from AND coalesce((
       SELECT min(jobs.project_id = @into) FROM memory_sources JOIN jobs ON jobs.id = job_id WHERE memory_id = memories.id
     ), @whole)`,
  ).run({ ...move, whole: Number(turnId === undefined) });
}
