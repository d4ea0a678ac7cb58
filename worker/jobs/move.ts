import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import type { Move } from '../projects/projects.ts';

/** A trigger takes their counts, spending and search entries along. */
export function moveJobs(db: Db, move: Move): void {
  const narrowed = given(move, { sessionId: 'session_id = @sessionId', turnId: 'turn_id = @turnId' });
  db.sql(`UPDATE jobs SET project_id = @into WHERE ${move.sessionId ? '+' : ''}project_id = @from AND ${narrowed}`).run(
    move,
  );
}
