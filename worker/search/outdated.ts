import type { Db } from '../db/db.ts';
import { currentInLine } from '../memory/read.ts';
import { hasFacet } from '../search-engine/filter.ts';
import { rowOfKey, type Hit, type Row } from '../search-engine/score.ts';
import { RETIRED } from './facets.ts';
import { tellsOfTurn } from './turns.ts';

export interface Candidate extends Hit {
  /** The user took its turn back, or what that turn concluded on this subject no longer holds. */
  outdated?: boolean;
  /** It is here only because what it replaced matched. */
  replacesMatch?: boolean;
}

const OUTDATED_WEIGHT = 0.4;

/**
 * What the local observer made is retired when a model redoes its turn, which says nothing against the turn. A record
 * covers all of a turn, so it counts only if the memory that overruled it has no retired text to say what changed.
 */
const WAS_REVERSED = `
  SELECT CASE kind
      WHEN 'summary' THEN (SELECT edited OR deleted_at IS NOT NULL FROM memories WHERE id = retired.superseded_by)
      ELSE superseded_by IS NOT NULL OR author <> 'local'
    END
  FROM memories retired WHERE id = ?`;

/**
 * Puts what holds today in the place of each retired memory. The turn that the memory came from still says the old
 * thing, so it is marked and falls behind. `admits` tells whether a document passes the search's filters.
 */
export function upToDate(db: Db, hits: Hit[], admits: (id: number) => boolean): Candidate[] {
  const isRetired = ({ row }: Hit): boolean => hasFacet(row, RETIRED);
  const found = new Map(hits.filter((hit) => !isRetired(hit)).map((hit): [number, Candidate] => [hit.row.key, hit]));
  const turns = Map.groupBy(
    hits.filter(({ row }) => tellsOfTurn(row)),
    ({ row }) => row.thread,
  );
  const markOutdated = (hit: Hit): unknown =>
    found.set(hit.row.key, { ...hit, score: hit.score * OUTDATED_WEIGHT, outdated: true });
  const offer = (row: Row, { score, counts }: Hit): void => {
    const own = found.get(row.key) ?? { row, counts, score, replacesMatch: true };
    found.set(row.key, { ...own, score: Math.max(own.score, score) });
  };

  for (const retired of hits.filter(isRetired)) {
    if (!db.value(WAS_REVERSED, retired.row.key)) continue;
    const echoes = (turns.get(retired.row.thread) ?? []).filter((hit) => sharesSubject(hit, retired));
    echoes.forEach(markOutdated);
    const replacement = currentInLine(db, retired.row.key);
    const row = replacement === undefined ? undefined : rowOfKey(db, replacement);
    if (row && admits(row.id)) for (const hit of [retired, ...echoes]) offer(row, hit);
  }
  const takenBack = db.values<number>(
    'SELECT turns.id FROM json_each(?) wanted CROSS JOIN turns ON turns.id = wanted.value WHERE taken_back',
    JSON.stringify([...turns.keys()]),
  );
  for (const turn of takenBack) turns.get(turn)?.forEach(markOutdated);
  return [...found.values()];
}

/** A turn does many things. A hit is about the memory's subject if that has half of the terms that the hit matched by. */
function sharesSubject(hit: Hit, memory: Hit): boolean {
  const matched = hit.counts.flatMap((count, term) => (count ? term : []));
  return matched.filter((term) => memory.counts[term]).length >= matched.length / 2;
}
