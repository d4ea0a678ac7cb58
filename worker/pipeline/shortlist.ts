import { isGuess } from '../contract/standing.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { StoredJob } from '../jobs/jobs.ts';
import { getMemory } from '../memory/read.ts';
import type { ParsedObservation, Shortlisted } from '../observer/task/types.ts';
import { isWithheld } from '../memory/withheld.ts';
import type { Search } from '../search/search.ts';
import { exchangeBefore } from './material.ts';

const MODEL_SHORTLIST = { matched: 5, linked: 2, previous: 3 };

/** For an audit by a model: the nearest memories by their words, the latest linked ones, and those of the turn before. */
export function shortlistByWords(
  core: Core,
  search: Search,
  job: StoredJob,
  candidate: ParsedObservation,
): Shortlisted[] {
  const { db } = core;
  const { matched, linked: most } = MODEL_SHORTLIST;
  const matches = search.match(wordsOf(candidate), {
    projectId: job.projectId,
    kinds: ['observation', 'note'],
    limit: matched,
  });
  // "That did not work" may share no word with what it overturns.
  const previous = db.values<number>(
    `SELECT memory_id FROM jobs CROSS JOIN memory_sources ON job_id = jobs.id WHERE turn_id = ? AND kind = 'extract'
     ORDER BY memory_id DESC LIMIT ${MODEL_SHORTLIST.previous}`,
    exchangeBefore(db, job.turnId)?.turnId ?? null,
  );
  return load(
    core,
    job,
    [...previous, ...matches.map(({ id }) => id), ...linked(db, job, candidate)],
    previous.length + matched + most,
  );
}

export function wordsOf({ title, narrative, concepts }: ParsedObservation): string {
  return [title, ...concepts, narrative].join(' ');
}

function linked(db: Db, { projectId }: StoredJob, { concepts, files, type }: ParsedObservation): number[] {
  // The inner limit bounds the work for a file or concept that thousands of memories mention.
  const latest = (table: string, column: string): string =>
    `SELECT id FROM (SELECT memory_id FROM ${table} WHERE project_id = ? AND ${column} = ? ORDER BY memory_id DESC LIMIT 40)
     JOIN memories ON id = memory_id WHERE current AND type = coalesce(?, type) ORDER BY id DESC LIMIT 3`;
  return [
    ...concepts.flatMap((concept) =>
      db.values<number>(latest('memory_concepts', 'concept'), projectId, concept.toLowerCase(), null),
    ),
    ...files.flatMap((file) => db.values<number>(latest('memory_files', 'path'), projectId, file, type)),
  ];
}

/** Leaves out what this job made before: its new result replaces that. */
function load(core: Core, job: StoredJob, ids: number[], limit: number): Shortlisted[] {
  const { db } = core;
  if (ids.length === 0) return [];
  const own = db.values<number>('SELECT memory_id FROM memory_sources WHERE job_id = ?', job.id);
  return [...new Set(ids)]
    .filter((id) => !own.includes(id))
    .slice(0, limit)
    .flatMap((id) => {
      const memory = getMemory(db, id);
      return memory?.current && memory.type && !isGuess(memory) && !isWithheld(core, memory)
        ? [{ ...memory, type: memory.type }]
        : [];
    });
}
