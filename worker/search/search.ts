import type { Meaning } from '../search-engine/rank.ts';
import { isDeepStrictEqual } from 'node:util';
import type { SearchAnswer, SearchQuery, SemanticState } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { inSlices } from '../core/slices.ts';
import { Postings } from '../search-engine/postings.ts';
import { parseQuery } from '../search-engine/query.ts';
import { compaction, mergeSome } from '../search-engine/segments.ts';
import { countUnembedded } from '../search-engine/vectors.ts';
import { backlogSize, hasBacklog, indexNewest, isStampCurrent, oldestFirst, startAfresh } from './backlog.ts';
import { IndexingTask } from './indexing-task.ts';
import { filterOfAll } from './filters.ts';
import { find, type Findings } from './find.ts';
import { match, type Match, type MatchOptions, type Mentions, mentions } from './match.ts';
import { modelChoice, Semantic, type ModelChoice } from './semantic.ts';

export type { Match };

export interface Search {
  query(query: SearchQuery): Promise<SearchAnswer>;
  match(text: string, options: MatchOptions): Match[];
  mentions(terms: string[], options: { projectId: number; most: number }): Mentions;
  /** For `match`. Undefined unless semantic search works. The model then stays loaded for the next prompt. */
  meaningOf(text: string): Promise<Meaning | undefined>;
  semanticState(): SemanticState;
  /** How many rows await a vector. */
  unindexed(): number;
  /** Resolves when everything stored so far can be found by keyword. */
  catchUp(): Promise<void>;
  /** Leaves no trace of deleted rows in the index. */
  purge(signal?: AbortSignal): Promise<void>;
  /** Makes the index anew from the tables. Vectors follow in the background. */
  rebuild(): Promise<void>;
  /** Tries the model again, after it was broken. */
  reloadModel(): void;
  close(): Promise<void>;
}

/** A search waits for a backlog up to this size. Past it, it takes only the newest changes, and the rest follow. */
const SHORT_BACKLOG = 10_000;

/** The one path to search, for window, command line, port, MCP and hooks. */
export function createSearch(core: Core, { background }: { background: boolean }): Search {
  const { db } = core;
  const closing = new AbortController();
  const postings = new Postings(db);
  const indexOldest = oldestFirst(db);
  // Outside a transaction, each of a search's many reads would take and release the file's locks.
  const inSnapshot = db.connection.transaction((read: () => Findings) => read());
  let choice: ModelChoice | undefined;
  let semantic: Semantic | undefined;
  let replaced = Promise.resolve();

  const vectorIndex = new IndexingTask(core, 'semantic index', async () => {
    do await catchUp();
    while (await semantic?.embedBatch());
  });
  const keywordIndex = new IndexingTask(core, 'search index', async () => {
    await catchUp();
    await inSlices(db, () => mergeSome(db), closing.signal);
    postings.refresh();
    const readingAhead = postings.readAhead();
    await inSlices(db, () => !readingAhead.next().done, closing.signal);
    if (!semantic) return;
    core.changed('status');
    vectorIndex.wake();
  });

  async function catchUp(): Promise<void> {
    if (!closing.signal.aborted && hasBacklog(db)) await inSlices(db, indexOldest, closing.signal);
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

  /** A store that cannot be written, as on a full disk, can still be searched. The user is told that it is behind. */
  async function indexRecent(): Promise<void> {
    try {
      if (background && backlogSize(db) > SHORT_BACKLOG) indexNewest(db, { evidence: true });
      else await catchUp();
    } catch (error) {
      if (core.db.storageFault(error) === undefined) throw error;
      keywordIndex.report(error);
    }
  }

  async function answer(request: SearchQuery): Promise<SearchAnswer> {
    await indexRecent();
    const query = parseQuery(request.q, { typing: request.typing, now: core.clock.now(), choices: !request.group });
    const meaning = query.hasWords ? await currentSemantic()?.meaningOf(request.q) : undefined;
    const filter = await filterOfAll(core, request);
    postings.refresh();
    const found = inSnapshot(() => find(core, postings, { request, query, filter, meaning }));
    return { ...found, semantic: semanticState() };
  }

  function semanticState(): SemanticState {
    return currentSemantic()?.state ?? { state: 'off' };
  }

  if (!isStampCurrent(db)) startAfresh(db);
  reloadModel();
  const subscriptions = background
    ? [core.onChange(['activity', 'memories'], () => keywordIndex.wake()), core.onChange(['settings'], currentSemantic)]
    : [];

  return {
    query: answer,
    match: (text, options) => match(core, postings, text, options),
    mentions: (terms, options) => mentions(core, postings, terms, options),
    meaningOf: async (text) => currentSemantic()?.meaningOf(text, { ofPrompt: true }),
    semanticState,
    unindexed: () => (currentSemantic() ? countUnembedded(db) + backlogSize(db) : 0),
    catchUp,
    async purge(signal = closing.signal) {
      await inSlices(db, indexOldest, signal);
      // The cached lists stay: they hold only ids, and the next hook would have to read them all again.
      if (!signal.aborted) await semantic?.neighbours.renew();
      await inSlices(db, compaction(db), signal);
    },
    async rebuild() {
      startAfresh(db);
      postings.forget();
      semantic?.neighbours.forget();
      core.changed('memories');
      await catchUp();
    },
    reloadModel,
    async close() {
      closing.abort();
      for (const unsubscribe of subscriptions) unsubscribe();
      await Promise.all([keywordIndex.close(), vectorIndex.close(), semantic?.close(), replaced]);
    },
  };
}
