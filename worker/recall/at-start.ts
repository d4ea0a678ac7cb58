import type { MemoryAuthor, MemoryType } from '../contract/memory.ts';
import { DAY } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { getMemory } from '../memory/read.ts';
import { isWithheld } from '../privacy/gate.ts';
import type { Workplace } from '../projects/branches.ts';
import { oneLine } from '../text/text.ts';
import { freshnessOf } from './freshness.ts';
import { first, memoryItems, type Proposal } from './items.ts';
import { headline, labelsOf, type Item } from './render.ts';

/** What a type is worth when new, the days in which it loses half of that, and how many of its latest compete. */
const WORTH: [type: MemoryType, weight: number, halfLife: number, pool: number][] = [
  ['decision', 1, 180, 40],
  ['gotcha', 0.9, 120, 30],
  ['preference', 0.9, 365, 30],
  ['bugfix', 0.6, 45, 30],
  ['feature', 0.55, 30, 12],
  ['discovery', 0.35, 45, 12],
  ['refactor', 0.35, 21, 6],
  ['change', 0.25, 10, 6],
];

/** Preferences beyond these compete with the other memories, so that they cannot take the whole budget. */
const PREFERENCES = 8;
const PINNED = 60;

/** How many memories of one type and one conversation rank at their full worth. */
const PER_CONVERSATION = 3;

interface Ranked {
  id: number;
  at: number;
  sessionId: string | null;
  author: MemoryAuthor;
  edited: number;
  sources: number;
  opened: number;
}

export function* startItems(core: Core, place: Workplace): Generator<Item> {
  const given = new Set<number | undefined>();
  const last = lastWork(core, place);
  for (const item of memoryItems(core, place.root, [
    ...standingProposals(core.db, place),
    ...rankedProposals(core, place),
  ])) {
    if (item.heading === RANKED) yield* last.splice(0).filter(({ memoryId }) => !given.has(memoryId));
    given.add(item.memoryId);
    yield item;
  }
  yield* last.filter(({ memoryId }) => !given.has(memoryId));
}

/** What holds in every conversation of the project. */
export function standingProposals(db: Db, { projectId }: Workplace): Proposal[] {
  const pinned = db.values<number>(
    'SELECT id FROM memories INDEXED BY memories_pinned WHERE project_id = ? AND pinned AND current ORDER BY at DESC LIMIT ?',
    projectId,
    PINNED,
  );
  const preferences = db.values<number>(
    "SELECT id FROM memories WHERE project_id = ? AND type = 'preference' AND current ORDER BY at DESC LIMIT ?",
    projectId,
    PREFERENCES,
  );
  return [
    ...pinned.map((id) => ({ id, heading: 'Pinned', why: 'Pinned' })),
    ...preferences.map((id) => ({ id, heading: "The user's preferences", why: 'A preference of yours' })),
  ];
}

const RANKED = 'Most useful memories of this project';

/** By type, age, and signs that it mattered: written by hand, met more than once, opened by an agent. */
function rankedProposals({ db, clock }: Core, { projectId }: Workplace): Proposal[] {
  const scored = WORTH.flatMap(([type, weight, halfLife, pool]) => {
    const fromConversation = new Map<string | null, number>();
    return db
      .sql<Ranked>(
        `SELECT id, at, session_id AS sessionId, author, edited,
           (SELECT count(*) FROM (SELECT 1 FROM memory_sources WHERE memory_id = id LIMIT 4)) AS sources,
           (SELECT count(*) FROM (SELECT 1 FROM opened_memories WHERE memory_id = id LIMIT 4)) AS opened
         FROM memories WHERE project_id = ? AND type = ? AND current ORDER BY at DESC LIMIT ?`,
      )
      .all(projectId, type, pool)
      .map(({ id, at, sessionId, author, edited, sources, opened }) => {
        const nth = (fromConversation.get(sessionId) ?? 0) + 1;
        if (sessionId) fromConversation.set(sessionId, nth);
        const signs = [
          (edited || author === 'user' || author === 'agent') && 'saved on purpose',
          sources > 1 && 'came up more than once',
          opened > 0 && 'opened before',
        ].filter(Boolean);
        const age = Math.max(0, clock.now() - at) / DAY;
        const spread = Math.sqrt(Math.min(1, PER_CONVERSATION / nth));
        const score = (weight * (1 + 0.3 * signs.length) * spread) / (1 + age / halfLife);
        return { id, score, heading: RANKED, why: [`Ranks high as a ${type}`, ...signs].join('; ') };
      });
  });
  return scored.sort((a, b) => b.score - a.score).map(({ id, heading, why }) => ({ id, heading, why }));
}

/** The last turn of each of the latest conversations. Next steps from earlier turns have been overtaken. */
function lastWork(core: Core, { projectId, root }: Workplace): Item[] {
  const summaries = core.db
    .sql<{ id: number; sessionId: string | null }>(
      'SELECT id, session_id AS sessionId FROM memories WHERE project_id = ? AND type IS NULL AND current ORDER BY at DESC, id DESC LIMIT 40',
    )
    .all(projectId);
  const lastOfEach = summaries.filter((one) => one === summaries.find(({ sessionId }) => sessionId === one.sessionId));
  return [...first(3, lastOfEach)].flatMap(({ id }, index): Item[] => {
    const summary = getMemory(core.db, id);
    const nextSteps = summary?.sections?.nextSteps;
    if (!summary || isWithheld(core, summary) || (index > 0 && !nextSteps)) return [];
    const labels = labelsOf(summary, freshnessOf(core, summary, root));
    const line = (length: number): string =>
      [
        headline(summary),
        index === 0 && summary.narrative && ` — ${oneLine(summary.narrative, length)}`,
        nextSteps && ` Next steps: ${oneLine(nextSteps, length)}`,
        labels,
      ]
        .filter(Boolean)
        .join('');
    const why = index === 0 ? 'The last work in this project' : 'Open next steps';
    return [{ heading: 'Where work stopped', text: line(280), longer: line(700), why, memoryId: id }];
  });
}
