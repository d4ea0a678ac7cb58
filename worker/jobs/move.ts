// A trigger takes a job's counts, spending and search entries along.
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import type { MoveOfWork, PartOfMove } from '../projects/projects.ts';

/** False if none was left. */
export function moveSomeJobs(db: Db, move: PartOfMove): boolean {
  return db.sql('UPDATE jobs SET project_id = @into WHERE project_id = @from LIMIT @most').run(move).changes > 0;
}

export function moveJobs(db: Db, move: MoveOfWork): void {
  const inTurn = given(move, { turnId: 'turn_id = @turnId' });
  db.sql(`UPDATE jobs SET project_id = @into WHERE +project_id = @from AND session_id = @sessionId AND ${inTurn}`).run(
    move,
  );
}
