import { isKeptOut } from '../privacy/gate.ts';
import { programOf, skipsCheck } from '../tool-calls/commands.ts';
import { checksIn } from '../tool-calls/facts.ts';
import type { Scene } from './items.ts';
import type { Item } from './render.ts';

const KEY = 'usual commands';
/** How many of the latest turns and conversations are counted, so that an old habit fades. */
const LATEST = { turns: 400, conversations: 30, stillUsed: 10 };
const LEAST = { conversations: 2, share: 0.15 };
const MOST = 6;

/** How the project is built and checked: the checks that passed in several of its conversations. */
export function usualCommands({ core, projectId }: Scene): Item[] {
  const turns = core.db
    .sql<{ sessionId: string; facts: string; narrative: string }>(
      // Format 1 had the line in a summary's narrative.
      `SELECT session_id AS sessionId, facts, iif(author = 'local' AND sections ->> 'request' IS NULL, narrative, '') AS narrative
       FROM memories WHERE project_id = ? AND type IS NULL AND deleted_at IS NULL ORDER BY at DESC LIMIT ${LATEST.turns}`,
    )
    .all(projectId ?? null);
  const runs = turns.flatMap(({ sessionId, facts, narrative }) =>
    checksIn([narrative, ...(JSON.parse(facts) as string[])].join('\n')).map((check) => ({ sessionId, check })),
  );
  const conversations = [...new Set(runs.map(({ sessionId }) => sessionId))]
    .slice(0, LATEST.conversations)
    .filter((sessionId) => !isKeptOut(core, { sessionId }));
  const usualBy = (name: (check: string) => string): { check: string; places: number[] }[] =>
    [...Map.groupBy(runs, ({ check }) => name(check))]
      .map(([check, all]) => ({
        check,
        places: [...new Set(all.map(({ sessionId }) => conversations.indexOf(sessionId)))].filter(
          (place) => place >= 0,
        ),
      }))
      .filter(({ places }) => places.length >= Math.max(LEAST.conversations, LEAST.share * conversations.length))
      .filter(({ check, places }) => Math.min(...places) < LATEST.stillUsed && !skipsCheck(check));
  const whole = usualBy((check) => check);
  // Tests are often run on other files each time. That counts unless a whole command does the same job.
  const jobOf = (check: string): string | undefined => programOf(check).split(' ').at(-1);
  const varying = usualBy((check) => `${programOf(check)} …`).filter(
    ({ check }) => !whole.some((other) => jobOf(other.check) === jobOf(check)),
  );
  const usual = [...whole, ...varying].sort((a, b) => b.places.length - a.places.length).slice(0, MOST);
  if (usual.length === 0) return [];
  return [
    {
      heading: "The project's usual checks",
      text: `${usual.map(({ check, places }) => `\`${check}\` (${places.length})`).join(', ')}: each passed in so many of the last ${conversations.length} conversations that ran a check.`,
      why: 'Counted across conversations',
      key: KEY,
    },
  ];
}
