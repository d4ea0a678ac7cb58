import type { Db } from '../db/db.ts';
import { byScore } from '../search-engine/arrange.ts';
import { textTermsOf } from '../search-engine/documents.ts';
import { hasFacet } from '../search-engine/filter.ts';
import type { Query } from '../search-engine/query.ts';
import type { Hit, Row } from '../search-engine/score.ts';
import { overlap } from '../search-engine/terms.ts';
import { kindFacet, RECORD, typeFacet } from './facets.ts';

/** What is left of the score of a question, and of an answer that was only looked up. */
const ASKING_WEIGHT = 0.25;
/** A question that shares this much with the query is the same one. */
const SAME_QUESTION = 0.6;
/** What the earliest of the turns loses against the latest. Nothing retires a turn, so only time says which one holds. */
const AGE_LOSS = 0.15;
/** Of the best turns, so many may each hold the last word on a choice, if they have this share of the best score. */
const RIVALS = { count: 3, share: 0.45 };
const QUESTION = /[?？؟]|^(?:why|what|how|which|when|where|who)\b/i;
const DECISION_GAIN = 1.6;

/** A turn's record, prompt, reply or call, as against a memory that stands by itself. */
export function tellsOfTurn(row: Row): boolean {
  return Boolean(row.minor) || hasFacet(row, RECORD);
}

/** Favours answers over questions, and what was said later over what was said before. */
export function answersFirst<Found extends Hit>(db: Db, hits: Found[], query: Query): Found[] {
  const tellings = hits
    .filter(({ row }) => tellsOfTurn(row))
    .sort((a, b) => a.row.at - b.row.at || a.row.id - b.row.id);
  const turns = [...new Set(tellings.map(({ row }) => row.thread))];
  const ages = new Map(turns.map((turn, place) => [turn, (turns.length - 1 - place) / (turns.length - 1 || 1)]));
  const facts = factsOf(db, turns);
  const askedTheSame = new Set(tellings.filter(({ row }) => asksTheSame(db, row, query)).map(({ row }) => row.thread));

  const weightOf = (row: Row): number => {
    if (!tellsOfTurn(row)) return query.asksForChoice && hasFacet(row, typeFacet('decision')) ? DECISION_GAIN : 1;
    const { ended, worked, lookedUp } = facts.get(row.thread) ?? {};
    const onlyAsks = (!worked && (lookedUp || askedTheSame.has(row.thread))) || (!ended && isPrompt(row));
    const loss = AGE_LOSS * (ages.get(row.thread) ?? 0);
    return (onlyAsks ? ASKING_WEIGHT : 1) * (1 - loss);
  };
  return hits.map((hit) => ({ ...hit, score: hit.score * weightOf(hit.row) }));
}

/**
 * Keeps one hit of each turn, with the score of the best: of those that have all its terms, the one that tells most.
 * Memories that stand by themselves all stay, since each says another thing.
 */
export function oneForEachTurn<Found extends Hit>(hits: Found[]): Found[] {
  const turns = Map.groupBy(hits.toSorted(byScore), ({ row }) => row.thread ?? -row.id);
  return [...turns.values()].flatMap((members) => {
    const others = members.filter(({ row }) => !tellsOfTurn(row));
    const best = members.find(({ row }) => tellsOfTurn(row));
    if (!best) return others;
    const [shown = best] = members
      .filter(({ counts }) => best.counts.every((count, term) => !count || counts[term]))
      .sort((a, b) => depthOf(b.row) - depthOf(a.row));
    return [{ ...shown, score: Math.max(shown.score, best.score) }, ...others.filter((other) => other !== shown)];
  });
}

/** A later turn may have reversed a choice in few words. So of the turns that say most of it, the latest comes first. */
export function lastWordFirst<Found extends Hit>(ranked: Found[], { terms }: Query): Found[] {
  const onSubject = ranked.filter(
    ({ row, counts }) => tellsOfTurn(row) && terms.every(({ whole }, term) => whole || counts[term]),
  );
  const least = (onSubject[0]?.score ?? 0) * RIVALS.share;
  const rivals = onSubject.slice(0, RIVALS.count).filter(({ score }) => score >= least);
  const latestFirst = rivals.toSorted((a, b) => b.row.at - a.row.at);
  return ranked.map((hit) => ({ ...hit, score: rivals[latestFirst.indexOf(hit)]?.score ?? hit.score })).sort(byScore);
}

function depthOf(row: Row): number {
  if (!row.minor) return hasFacet(row, RECORD) ? 2 : 3;
  return hasFacet(row, kindFacet('reply')) ? 1 : 0;
}

function isPrompt(row: Row): boolean {
  return hasFacet(row, kindFacet('prompt'));
}

function asksTheSame(db: Db, row: Row, { terms }: Query): boolean {
  const asked = terms.filter(({ whole, hint }) => hint ?? !whole).map(({ text }) => text);
  if (!isPrompt(row) || overlap(textTermsOf(row), asked) < SAME_QUESTION) return false;
  return QUESTION.test(db.value<string>('SELECT label FROM pending_messages WHERE id = ?', -row.key) ?? '');
}

interface TurnFacts {
  id: number;
  ended: number;
  /** It read, changed or ran something, or asked the user or a subagent. */
  worked: number;
  /** Set only if it did not work: it called Cairn. */
  lookedUp: number;
}

function factsOf(db: Db, turns: (number | null)[]): Map<number | null, TurnFacts> {
  const calls =
    'SELECT 1 FROM jobs CROSS JOIN pending_messages ON job_id = jobs.id WHERE jobs.turn_id = turn.id AND action';
  const rows = db
    .sql<TurnFacts>(
      `WITH facts AS MATERIALIZED (
         SELECT turn.id, ended, EXISTS (${calls} IN ('read', 'edit', 'command', 'delegate', 'question')) AS worked
         FROM json_each(?) wanted CROSS JOIN turns turn ON turn.id = wanted.value)
       SELECT *, iif(worked, 0, EXISTS (${calls} = 'cairn')) AS lookedUp FROM facts turn`,
    )
    .all(JSON.stringify(turns));
  return new Map(rows.map((row) => [row.id, row]));
}
