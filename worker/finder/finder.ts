import { isDeepStrictEqual } from 'node:util';
import type { SearchAnswer, SearchQuery, SemanticState } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { inSlices } from '../core/slices.ts';
import { compaction } from '../search/documents.ts';
import { parseQuery } from '../search/query.ts';
import { rank, shortlistSize } from '../search/rank.ts';
import { countUnembedded } from '../search/vectors.ts';
import { backlogSize, checkStamp, hasBacklog, indexNewest, indexOldest } from './backlog.ts';
import { Chore } from './chore.ts';
import { filterOf } from './filters.ts';
import { match, type Match, type MatchOptions } from './match.ts';
import { resultsOf } from './results.ts';
import { modelChoice, Semantic, type ModelChoice } from './semantic.ts';

export type { Match };

export interface Finder {
  search(query: SearchQuery): Promise<SearchAnswer>;
  match(text: string, options: MatchOptions): Match[];
  status(): { semantic: SemanticState; unindexed: number };
  /** Resolves when everything stored so far can be found by keyword. */
  catchUp(): Promise<void>;
  /** Leaves no trace of deleted rows in the index. */
  purge(): Promise<void>;
  /** Tries the model again, after it was broken. */
  reloadModel(): void;
  close(): Promise<void>;
}

/** A search waits for a backlog up to this size. Past it, it takes only the newest changes, and the rest follow. */
const SHORT_BACKLOG = 10_000;

/** The one path to search, for window, command line, port, MCP and hooks. */
export function createFinder(core: Core, { background }: { background: boolean }): Finder {
  const { db } = core;
  const closing = new AbortController();
  let choice: ModelChoice | undefined;
  let semantic: Semantic | undefined;
  let replaced = Promise.resolve();

  const vectorIndex = new Chore(core, 'semantic index', async () => {
    while (await semantic?.embedBatch());
  });
  const keywordIndex = new Chore(core, 'search index', async () => {
    await catchUp();
    if (!semantic) return;
    core.changed('status');
    vectorIndex.wake();
  });

  async function catchUp(): Promise<void> {
    if (!closing.signal.aborted && hasBacklog(db)) await inSlices(db, () => indexOldest(db), closing.signal);
  }

  function reloadModel(): void {
    replaced = semantic?.close() ?? replaced;
    choice = closing.signal.aborted ? undefined : modelChoice(core);
    semantic = choice && new Semantic(core, choice, background, replaced);
    core.changed('status');
    if (background) keywordIndex.wake();
  }

  /** Settings are read at the moment of use, which may come before word of their change. */
  function currentSemantic(): Semantic | undefined {
    if (!isDeepStrictEqual(choice, modelChoice(core))) reloadModel();
    return semantic;
  }

  async function search(request: SearchQuery): Promise<SearchAnswer> {
    if (background && backlogSize(db) > SHORT_BACKLOG) indexNewest(db, { evidence: true });
    else await catchUp();
    const query = parseQuery(request.q, { typing: request.typing, now: core.clock.now() });
    const ask = { query, filter: filterOf(core, request), limit: request.limit, grouped: request.group !== undefined };
    const meaning = query.hasWords
      ? await currentSemantic()?.meaningOf(request.q, ask.filter, shortlistSize(ask))
      : undefined;
    const { hits, lanes } = rank(db, { ...ask, meaning });
    return { results: resultsOf(core, hits, query, request), lanes, semantic: semanticState() };
  }

  function semanticState(): SemanticState {
    return currentSemantic()?.state ?? { state: 'off' };
  }

  checkStamp(db);
  reloadModel();
  const subscriptions = background
    ? [core.onChange(['activity', 'memories'], () => keywordIndex.wake()), core.onChange(['settings'], currentSemantic)]
    : [];

  return {
    search,
    match: (text, options) => match(core, text, options),
    status: () => ({ semantic: semanticState(), unindexed: semantic ? countUnembedded(db) + backlogSize(db) : 0 }),
    catchUp,
    async purge() {
      await catchUp();
      semantic?.neighbours.forget();
      await inSlices(db, compaction(db), closing.signal);
    },
    reloadModel,
    async close() {
      closing.abort();
      for (const unsubscribe of subscriptions) unsubscribe();
      await Promise.all([keywordIndex.close(), vectorIndex.close(), semantic?.close(), replaced]);
    },
  };
}
