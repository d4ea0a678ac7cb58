import Database from 'better-sqlite3';
import { Agent, get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { once } from 'node:events';
import type { SearchAnswer } from '../../worker/contract/search.ts';
import { Core } from '../../worker/core/core.ts';
import { createSearch } from '../../worker/search/search.ts';
import { readLiveEndpoint } from '../../worker/core/endpoint.ts';
import { STOP_WORDS } from '../../worker/search-engine/stop-words.ts';
import { serve } from '../support/cairn.ts';
import { seeded } from '../support/random.ts';
import { createSandbox } from '../support/sandbox.ts';
import { atMost, percentile, sample, timed, type Benchmark, type Figure } from './figures.ts';
import { seededQuery, seedMemories } from './seed.ts';
import { ROWS, turnOnVectors } from './store.ts';

const WARM_UP = 100;
const RUNS = 400;

const random = seeded(2);
const QUERIES = Array.from({ length: WARM_UP + RUNS }, () => seededQuery(random));

/** Twenty results with their snippets through the port, from a store of seeded memories. */
const benchmark: Benchmark = async (size) => {
  const count = ROWS[size];
  const sandbox = await createSandbox();
  const core = new Core({ env: sandbox.env, lock: false });
  sandbox.defer(() => core.close());
  try {
    seedMemories(core, count);
    const search = createSearch(core, { background: false });
    const indexing = await timed(() => search.catchUp());
    await search.close();
    const floor = await plainFts(core, join(sandbox.home, 'floor.db'));
    const p95 = (name: string, samples: number[], limit: number): Figure =>
      atMost(`${name}, p95`, percentile(samples, 0.95), 'ms', size === 'large' ? 100 : limit, percentile(floor, 0.95));

    const worker = await serve(sandbox);
    const keyword = await timeSearches(core, (q) => ({ q }));
    const median = atMost('Keyword search, p50', percentile(keyword, 0.5), 'ms', 4, percentile(floor, 0.5));
    const figures = [
      { name: 'Keyword indexing', value: (1000 * count) / indexing, unit: 'memories/s' },
      size === 'large' ? { ...median, target: undefined } : median,
      p95('Keyword search', keyword, 15),
      p95('Keyword search in one project', await timeSearches(core, (q) => ({ q, project: 'demo' })), 15),
      p95('Search as you type', await timeSearches(core, (q) => ({ q: q.slice(0, -3), typing: 'true' })), 15),
      p95('Search by conversation', await timeSearches(core, (q) => ({ q, group: 'session' })), 15),
    ];
    await worker.stop();

    await turnOnVectors(core);
    await serve(sandbox);
    return [...figures, p95('Search with vectors', await timeSearches(core, (q) => ({ q }), 'neighbours'), 30)];
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

async function timeSearches(
  core: Core,
  parametersOf: (query: string) => Record<string, string>,
  lane: SearchAnswer['lanes'][number] = 'any-term',
): Promise<number[]> {
  const { port, token } = readLiveEndpoint(core.paths) ?? {};
  const agent = new Agent({ keepAlive: true });
  const samples = await sample(QUERIES.length, async (run) => {
    const path = `/api/search?${new URLSearchParams(parametersOf(QUERIES[run] ?? '')).toString()}`;
    const request = get({ host: '127.0.0.1', port, path, agent, headers: { authorization: `Bearer ${token}` } });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const { lanes } = (await json(response)) as SearchAnswer;
    if (!lanes.includes(lane)) throw new Error(`The ${lane} lane did not run.`);
  });
  agent.destroy();
  return samples.slice(WARM_UP);
}

/** The floor: stock FTS5 in this process, the same words joined by OR, and no snippets. */
async function plainFts({ paths }: Core, path: string): Promise<number[]> {
  const db = new Database(path);
  db.prepare('ATTACH ? AS store').run(paths.database);
  db.exec(`CREATE VIRTUAL TABLE rows USING fts5 (title, narrative, facts, content = '', tokenize = porter);
           INSERT INTO rows (rowid, title, narrative, facts) SELECT id, title, narrative, facts FROM store.memories`);
  const select = db.prepare('SELECT rowid FROM rows(?) ORDER BY rank LIMIT 20');
  const samples = await sample(RUNS, (run) => {
    const words = (QUERIES[WARM_UP + run]?.match(/\w+/g) ?? []).filter((word) => !STOP_WORDS.has(word));
    select.all(`"${words.join('" OR "')}"`);
  });
  db.close();
  return samples;
}
