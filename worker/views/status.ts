import type { MessageCounts, Project } from '../contract/activity.ts';
import type { Health, Pause, Status } from '../contract/status.ts';
import { countHeldTurns } from '../conversations/held-turns.ts';
import type { Core } from '../core/core.ts';
import { excludedProjects } from '../privacy/excluded-projects.ts';
import { isCapturePaused } from '../privacy/pauses.ts';
import { clonesOf } from '../projects/folders.ts';
import type { Search } from '../search/search.ts';

/** Gathers a row's four counters, which triggers keep equal to the jobs. */
export function withCounts<Row extends MessageCounts>({
  pending,
  failed,
  summarized,
  cancelled,
  ...rest
}: Row): Omit<Row, keyof MessageCounts> & { messages: MessageCounts } {
  return { ...rest, messages: { pending, failed, summarized, cancelled } };
}

export async function listProjects(core: Core): Promise<Project[]> {
  const excluded = new Set(await excludedProjects(core));
  return core.db
    .sql<Omit<Project, 'messages' | 'excluded' | 'otherFolders'> & MessageCounts>(
      `SELECT id, name, path, memories, pending, failed, summarized, cancelled FROM projects
       WHERE memories + pending + failed + summarized + cancelled > 0 ORDER BY name COLLATE NOCASE, id`,
    )
    .all()
    .map((row) => ({
      ...withCounts(row),
      otherFolders: clonesOf(core.db, row.id).filter((folder) => folder !== row.path),
      excluded: excluded.has(row.id),
    }));
}

type Counts = Pick<
  Status,
  'messages' | 'toolCalls' | 'memories' | 'unindexed' | 'capturePaused' | 'heldTurns' | 'lastStoredAt'
> & {
  lastJobFailed: boolean;
};

/** Gives the function that tells the status. If the store cannot be read, that is a problem beside the last counts. */
export function statusReader(core: Core, search: Search): (paused: Pause | null, port: number | null) => Status {
  let counts = countsOf(core, search);
  return (paused, port) => {
    core.unattended(() => {
      core.db.checkPlacement();
      counts = countsOf(core, search);
    });
    const { lastJobFailed, ...shown } = counts;
    const problems = [...core.problems].map(([key, message]) => ({ key, message }));
    const failing = problems.length > 0 || lastJobFailed;
    const health: Health = paused ? 'paused' : failing ? 'failing' : shown.messages.pending > 0 ? 'working' : 'idle';
    const observer = core.settings.observer.kind;
    return { ...shown, semantic: search.semanticState(), paused, health, problems, observer, port };
  };
}

function countsOf({ db }: Core, search: Search): Counts {
  const { messages, paired, memories } = withCounts(
    db.row<MessageCounts & { paired: number; memories: number }>(
      `SELECT total(pending) AS pending, total(failed) AS failed, total(summarized) AS summarized, total(cancelled) AS cancelled,
              total(calls) AS paired, total(memories) AS memories FROM projects`,
    ),
  );
  const { unpaired, lastStoredAt, lastFailedAt } = db.row<{
    unpaired: number;
    lastStoredAt: number | null;
    lastFailedAt: number | null;
  }>(
    `SELECT (SELECT count(*) FROM pending_messages WHERE job_id IS NULL) AS unpaired,
            (SELECT max(run_at) FROM jobs WHERE phase = 'done') AS lastStoredAt,
            (SELECT max(run_at) FROM jobs WHERE phase = 'failed') AS lastFailedAt`,
  );
  return {
    messages,
    toolCalls: { paired, unpaired },
    memories,
    unindexed: search.unindexed(),
    capturePaused: isCapturePaused(db),
    heldTurns: countHeldTurns(db),
    lastStoredAt,
    lastJobFailed: (lastFailedAt ?? 0) > (lastStoredAt ?? 0),
  };
}
