// How likely each earlier turn is to help. There are many, each long and like its neighbours, so words alone do not tell.
import { DAY } from '../core/clock.ts';
import { livedThrough } from '../receipts/given.ts';
import { terms } from '../search-engine/terms.ts';
import { sumOfBest } from '../search/best.ts';
import type { Match } from '../search/match.ts';
import type { About } from './excerpt.ts';
import type { Scene } from './items.ts';
import type { Asking } from './relevance.ts';
import { allTermsOf, namesIn } from '../search/subject.ts';
import { surroundingsOf } from './surroundings.ts';

/** What each sign adds to a turn's score. Rounded from a logistic fit to model-made labels. Amounts enter as logarithms. */
const WEIGHTS = {
  /** What the words of the prompt, the branch's name and the conversation so far say for it; and the last of these alone. */
  words: 0.65,
  talkWords: 0.4,
  /** The prompt's words in its title and request. */
  titleWords: 0.2,
  /** How densely all those words stand at its start. A long turn mentions many things that it is not about. */
  focus: 0.9,
  /** Identifiers, files and tickets of the prompt that it names. */
  names: 0.3,
  likeness: 1.5,
  /** What the words say for its conversation's best turns; and the prompt's alone, as a share of the best conversation's. */
  conversationWords: 0.45,
  conversationLead: 0.55,
  /** It is on this branch or the one that this was cut from; or on a third, other than the trunk. */
  sameBranch: 0.45,
  otherBranch: -0.3,
  /** Its files, and those of them that this conversation has turned to. */
  files: 0.25,
  touched: 0.3,
  days: -0.12,
  /** A long prompt has words in common with anything. */
  promptLength: -0.28,
  /** The further a conversation has come, the more the agent has found out for itself. */
  firstPrompt: 1,
  earlierPrompts: -0.1,
};
type Signs = Record<keyof typeof WEIGHTS, number>;

export interface ScoredTurn {
  id: number;
  sessionId: string | null;
  match: Match;
  about: About;
  signs: Signs;
  score: number;
}

interface Row {
  id: number;
  sessionId: string | null;
  at: number;
  branch: string | null;
  /** Its title, and the start of its request. */
  heading: string;
  start: string;
  /** As JSON. */
  files: string;
}

const ROWS = `
  SELECT memories.id, session_id AS sessionId, at, branch, substr(narrative, 1, 300) AS start,
    title || ' ' || substr(coalesce(sections ->> 'request', ''), 1, 200) AS heading,
    (SELECT json_group_array(path) FROM memory_files WHERE memory_id = memories.id) AS files
  FROM json_each(?) wanted CROSS JOIN memories ON memories.id = wanted.value`;

/** The likeness of meaning that is usual between a prompt and a turn that shares words with it. */
const USUAL_LIKENESS = 0.3;
const LOOKED_AT = 24;
const SETTLED_AFTER = 5;
/** How many of a conversation's turns speak for it. */
const BEST_TURNS = 3;

/** Best first. With a `file`, only turns that changed it. */
export function scoredTurns(scene: Scene, projectId: number, asking: Asking, file?: string): ScoredTurn[] {
  const { core, search, recipient } = scene;
  const { branchTerms, talkTerms, touched, earlierPrompts, reachOf } = surroundingsOf(scene);
  const beside = [...branchTerms, ...talkTerms];
  if (!asking.words && beside.length === 0) return [];
  const meaning = asking.words ? asking.meaning : undefined;
  const found = search.match(asking.words, { projectId, kinds: ['summary'], limit: LOOKED_AT, file, beside, meaning });
  const matches = new Map(found.map((match) => [match.id, match]));
  const turns = core.db
    .sql<Row>(ROWS)
    .all(JSON.stringify([...matches.keys()]))
    .filter((row) => !recipient || !livedThrough(core.db, recipient, row))
    .flatMap((row) => {
      const match = matches.get(row.id);
      return match ? { ...row, match } : [];
    });

  const asked = new Set([...allTermsOf(asking.words), ...branchTerms]);
  const isAsked = (term: string): boolean => asked.has(term);
  const byConversation = (counts?: (term: string) => boolean): Map<string | null, number> =>
    new Map(
      Array.from(
        Map.groupBy(turns, ({ sessionId }) => sessionId),
        ([sessionId, own]) => [
          sessionId,
          sumOfBest(
            own.map(({ match }) => gainOf(match, counts)),
            BEST_TURNS,
          ),
        ],
      ),
    );
  const conversations = { all: byConversation(), asked: byConversation(isAsked) };
  const leading = Math.max(0, ...conversations.asked.values()) || 1;
  const names = namesIn(asking.text);
  const promptLength = Math.log1p(terms(asking.words).length);

  return turns
    .map(({ id, sessionId, match, ...turn }) => {
      const inTitle = allTermsOf(turn.heading);
      const atStart = allTermsOf(turn.start);
      const files = JSON.parse(turn.files) as string[];
      const signs: Signs = {
        words: Math.log1p(gainOf(match)),
        talkWords: Math.log1p(gainOf(match, (term) => !isAsked(term))),
        titleWords: Math.log1p(gainOf(match, (term) => isAsked(term) && inTitle.has(term))),
        focus:
          gainOf(match, (term) => inTitle.has(term) || atStart.has(term)) / Math.sqrt(1 + inTitle.size + atStart.size),
        names: Math.log1p(names.filter((name) => match.gains.has(name)).length),
        likeness: (match.similarity ?? USUAL_LIKENESS) - USUAL_LIKENESS,
        conversationWords: Math.log1p(conversations.all.get(sessionId) ?? 0),
        conversationLead: (conversations.asked.get(sessionId) ?? 0) / leading,
        sameBranch: Number(reachOf(turn.branch) === 'own'),
        otherBranch: Number(reachOf(turn.branch) === 'other'),
        files: Math.log1p(files.length),
        touched: Math.log1p(files.filter((path) => touched.includes(path)).length),
        days: Math.log1p(Math.max(0, core.clock.now() - turn.at) / DAY),
        promptLength,
        firstPrompt: Number(earlierPrompts === 0),
        earlierPrompts: Math.min(earlierPrompts, SETTLED_AFTER),
      };
      const score = Object.entries(WEIGHTS).reduce(
        (sum, [sign, weight]) => sum + weight * signs[sign as keyof Signs],
        0,
      );
      const about = new Map(Array.from(match.gains, ([term, gain]) => [term, isAsked(term) ? gain : gain / 2]));
      return { id, sessionId, match, about, signs, score };
    })
    .sort((a, b) => b.score - a.score);
}

function gainOf({ gains }: Match, counts: (term: string) => boolean = () => true): number {
  let sum = 0;
  for (const [term, gain] of gains) if (counts(term)) sum += gain;
  return sum;
}
