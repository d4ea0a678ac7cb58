import Database from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SearchAnswer } from '../../worker/contract/search.ts';
import { STOP_WORDS } from '../../worker/search-engine/stop-words.ts';
import { api, serve, status, succeed } from '../support/cairn.ts';
import { embeddingModel } from '../support/embedding-model.ts';
import { CORPUS, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { atLeast, type Benchmark, type Figure } from './figures.ts';
import { readLocomo, transcriptOf, type Dialogue } from './locomo.ts';

/** The session ids that best answer a question, best first. */
type Ranker = (dialogue: Dialogue, question: string) => string[] | Promise<string[]>;
type HitRates = [atOne: number, atFive: number];

/** Each dialogue is a project. It is imported with the local observer, and each question is asked as it is written. */
const benchmark: Benchmark = async (size) => {
  if (!CORPUS) {
    console.log('Skipped, since CAIRN_CORPUS is not set.');
    return [];
  }
  const dialogues = readLocomo(join(CORPUS, 'locomo')).slice(0, size === 'small' ? 1 : undefined);
  const floor = await hitRates(dialogues, plainFts(dialogues));
  const figures = (name: string, rates: HitRates, targets: HitRates): Figure[] => [
    atLeast(`LoCoMo hit@1, ${name}`, rates[0], '%', targets[0], floor[0]),
    atLeast(`LoCoMo hit@5, ${name}`, rates[1], '%', targets[1], floor[1]),
  ];

  const sandbox = await createSandbox();
  try {
    for (const { name, parts } of dialogues) {
      for (const part of parts)
        sandbox.write(`history/${name}/${part.sessionId}.jsonl`, transcriptOf(part, join(sandbox.home, name)));
    }
    await succeed(sandbox, ['import', join(sandbox.home, 'history')]);
    const keyword = figures('keywords', await served(sandbox, dialogues), [74, 93]);

    const modelDir = await embeddingModel();
    writeFileSync(join(sandbox.data, 'settings.json'), JSON.stringify({ port: 0, search: { modelDir } }));
    return [...keyword, ...figures('with vectors', await served(sandbox, dialogues), [78, 95])];
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

async function served(sandbox: Sandbox, dialogues: Dialogue[]): Promise<HitRates> {
  const worker = await serve(sandbox);
  await until(
    'every row has its vectors',
    async () => {
      const { unindexed, semantic } = await status(sandbox);
      if (semantic.state === 'broken') throw new Error(semantic.reason);
      return unindexed === 0;
    },
    1200,
  );
  const rates = await hitRates(dialogues, async ({ name }, q) => {
    const parameters = new URLSearchParams({ q, project: name, group: 'session', limit: '5' }).toString();
    const { results } = (await (await api(sandbox, `/api/search?${parameters}`)).json()) as SearchAnswer;
    return results.map(({ sessionId }) => sessionId ?? '');
  });
  await worker.stop();
  return rates;
}

async function hitRates(dialogues: Dialogue[], ranker: Ranker): Promise<HitRates> {
  const ranks: number[] = [];
  for (const dialogue of dialogues) {
    for (const { text, sessionIds } of dialogue.questions) {
      ranks.push((await ranker(dialogue, text)).findIndex((sessionId) => sessionIds.includes(sessionId)));
    }
  }
  const within = (top: number): number => (100 * ranks.filter((rank) => rank >= 0 && rank < top).length) / ranks.length;
  return [within(1), within(5)];
}

/** The floor: stock FTS5 with a row for each part, and the question's words joined by OR. */
function plainFts(dialogues: Dialogue[]): Ranker {
  const db = new Database(':memory:');
  db.exec('CREATE VIRTUAL TABLE parts USING fts5 (name UNINDEXED, session UNINDEXED, text, tokenize = porter)');
  const insert = db.prepare('INSERT INTO parts VALUES (?, ?, ?)');
  for (const { name, parts } of dialogues) {
    for (const { sessionId, turns } of parts) insert.run(name, sessionId, turns.map(({ text }) => text).join('\n'));
  }
  const select = db.prepare('SELECT session FROM parts(?) WHERE name = ? ORDER BY rank LIMIT 5').pluck();
  return ({ name }, question) => {
    const words = (question.toLowerCase().match(/\w+/g) ?? []).filter((word) => !STOP_WORDS.has(word));
    return select.all(`"${words.join('" OR "')}"`, name) as string[];
  };
}
