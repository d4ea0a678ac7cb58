import type { z } from 'zod';
import { searchQuerySchema, type SearchAnswer } from '../../worker/contract/search.ts';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import type { Core } from '../../worker/core/core.ts';
import { createFinder, type Finder } from '../../worker/finder/finder.ts';
import { insertMemory, type NewMemory } from '../../worker/memory/store.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { manualClock, type ManualClock } from './manual-clock.ts';
import type { Sandbox } from './sandbox.ts';
import { testCore } from './test-core.ts';

type Options = Omit<z.input<typeof searchQuerySchema>, 'q'>;

export interface TestFinder {
  core: Core;
  sandbox: Sandbox;
  clock: ManualClock;
  finder: Finder;
  /** Of the sandbox's project. */
  projectId: number;
  remember: (title: string, more?: Partial<NewMemory>) => number;
  search: (q: string, options?: Options) => Promise<SearchAnswer>;
  titles: (q: string, options?: Options) => Promise<string[]>;
}

/** A store with nothing but search running on it, on a clock that the test moves. */
export async function testFinder(settings?: SettingsPatch, background = true): Promise<TestFinder> {
  const clock = manualClock();
  const { core, sandbox } = await testCore(settings, clock);
  const finder = createFinder(core, { background });
  sandbox.defer(() => finder.close());
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const search: TestFinder['search'] = (q, options) => finder.search(searchQuerySchema.parse({ q, ...options }));
  const usual = { kind: 'observation', type: 'change', author: 'local', sessionId: null, branch: null } as const;
  const empty = { narrative: '', facts: [], concepts: [], files: [] };
  return {
    core,
    sandbox,
    clock,
    finder,
    projectId,
    remember: (title, more) =>
      insertMemory(core, { ...usual, ...empty, projectId, root: sandbox.project, at: clock.now(), title, ...more }),
    search,
    titles: async (q, options) => (await search(q, options)).results.map(({ title }) => title),
  };
}
