import type { z } from 'zod';
import { searchQuerySchema, type SearchAnswer } from '../../worker/contract/search.ts';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import type { Core } from '../../worker/core/core.ts';
import { createSearch, type Search } from '../../worker/search/search.ts';
import { insertMemory, type NewMemory } from '../../worker/memory/store.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { manualClock, type ManualClock } from './manual-clock.ts';
import type { Sandbox } from './sandbox.ts';
import { testCore } from './test-core.ts';

type Options = Omit<z.input<typeof searchQuerySchema>, 'q'>;

export interface TestSearch {
  core: Core;
  sandbox: Sandbox;
  clock: ManualClock;
  search: Search;
  /** Of the sandbox's project. */
  projectId: number;
  remember: (title: string, more?: Partial<NewMemory>) => number;
  find: (q: string, options?: Options) => Promise<SearchAnswer>;
  titles: (q: string, options?: Options) => Promise<string[]>;
}

/** A store with nothing but search running on it, on a clock that the test moves. */
export async function testSearch(settings?: SettingsPatch, background = true): Promise<TestSearch> {
  const clock = manualClock();
  const { core, sandbox } = await testCore(settings, clock);
  const search = createSearch(core, { background });
  sandbox.defer(() => search.close());
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const find: TestSearch['find'] = (q, options) => search.query(searchQuerySchema.parse({ q, ...options }));
  const usual = { kind: 'observation', type: 'change', author: 'local', sessionId: null, branch: null } as const;
  const empty = { narrative: '', facts: [], concepts: [], files: [] };
  return {
    core,
    sandbox,
    clock,
    search,
    projectId,
    remember: (title, more) =>
      insertMemory(core, { ...usual, ...empty, projectId, root: sandbox.project, at: clock.now(), title, ...more }),
    find,
    titles: async (q, options) => (await find(q, options)).results.map(({ title }) => title),
  };
}
