import type { Result } from '../contract/requests.ts';
import type { Core } from '../core/core.ts';
import { briefsWhere, LASTING } from '../memory/read.ts';
import { rulesInForce } from '../memory/rules.ts';
import { LATEST_FIRST } from '../memory/walk.ts';

const LATELY_MS = 30 * 24 * 60 * 60 * 1000;
const MOST_SAVED = 200;

/** Each list is latest first. */
export function overview({ db, clock }: Core, projectId: number | undefined): Result<'memories.overview'> {
  const projects = projectId === undefined ? db.values<number>('SELECT id FROM projects') : [projectId];
  const rules = projects.flatMap((id) => rulesInForce(db, id));
  return {
    rules: briefsWhere(db, `id IN (SELECT value FROM json_each(?)) ${LATEST_FIRST}`, JSON.stringify(rules)),
    saved: briefsWhere(
      db,
      `id IN (
         SELECT latest.id FROM json_each(?) project CROSS JOIN memories latest WHERE latest.id IN (
           SELECT id FROM memories INDEXED BY memories_lasting WHERE project_id = project.value AND at >= ? AND ${LASTING}
             AND author IN ('agent', 'claude', 'openai') AND quote IS NULL AND current AND NOT edited AND NOT pinned AND NOT kept
           ${LATEST_FIRST} LIMIT ${MOST_SAVED})
       ) ${LATEST_FIRST} LIMIT ${MOST_SAVED}`,
      JSON.stringify(projects),
      clock.now() - LATELY_MS,
    ),
  };
}
