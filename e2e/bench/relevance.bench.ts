// How often a prompt gets the memory that answers it, and how often one that is beside the point.
import { serve, status } from '../support/cairn.ts';
import { embeddingModel } from '../support/embedding-model.ts';
import { contextOf, fireHook, idsIn } from '../support/hook.ts';
import { mcpClient } from '../support/mcp.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { atLeast, atMost, type Benchmark, type Figure, percentile, timed } from './figures.ts';
import { MEMORIES } from './relevance-history.ts';
import { questions, type Question } from './relevance-questions.ts';

interface Outcome extends Question {
  injected: string[];
  found: string[];
  /** Milliseconds of its hook, and of one with nothing to say. */
  hook: { ms: number; floor: number };
}

const benchmark: Benchmark = async () => {
  const [keyword, meaning] = [await ask(), await ask(await embeddingModel())];
  return [
    ...promptFigures('with meaning', meaning),
    ...promptFigures('keywords', keyword).map((figure) => ({ ...figure, target: undefined })),
    ...searchFigures('keywords', keyword),
    ...searchFigures('with vectors', meaning),
  ];
};
export default benchmark;

function share(name: string, outcomes: Outcome[], holds: (outcome: Outcome) => boolean): Figure {
  return {
    name: `${name} (of ${outcomes.length})`,
    value: (100 * outcomes.filter(holds).length) / outcomes.length,
    unit: '%',
  };
}

function promptFigures(lane: string, outcomes: Outcome[]): Figure[] {
  const answerable = outcomes.filter(({ answers }) => answers.length > 0);
  const isHit = ({ injected, answers }: Outcome): boolean => injected.some((name) => answers.includes(name));
  const isOff = ({ injected, answers, related }: Outcome): boolean =>
    injected.some((name) => ![...answers, ...related].includes(name));
  const heldOut = (some: Outcome[]): Outcome[] => some.filter((outcome) => outcome.heldOut);
  const hits = share(`Prompt gets its answer, ${lane}`, answerable, isHit);
  const misses = share(`Prompt gets an irrelevant memory, ${lane}`, outcomes, isOff);
  const median = (key: 'ms' | 'floor'): number =>
    percentile(
      outcomes.map(({ hook }) => hook[key]),
      0.5,
    );
  const target = { text: '≤ 2× the empty hook', met: median('ms') <= 2 * median('floor') };
  return [
    { name: `The prompt's hook, ${lane}, p50`, value: median('ms'), unit: 'ms', floor: median('floor'), target },
    atLeast(hits.name, hits.value, '%', 80),
    share('… held out from tuning', heldOut(answerable), isHit),
    ...[...Map.groupBy(answerable, ({ group }) => group)].map(([group, some]) => share(`… ${group}`, some, isHit)),
    atMost(misses.name, misses.value, '%', 3),
    share('… held out from tuning', heldOut(outcomes), isOff),
    share(
      '… with no answer',
      outcomes.filter((outcome) => !answerable.includes(outcome)),
      isOff,
    ),
  ];
}

function searchFigures(lane: string, outcomes: Outcome[]): Figure[] {
  const answerable = outcomes.filter(({ answers }) => answers.length > 0);
  return [1, 5].map((top) =>
    share(`Search hit@${top}, ${lane}`, answerable, ({ found, answers }) =>
      found.slice(0, top).some((name) => answers.includes(name)),
    ),
  );
}

/** Stores the history over MCP, then puts each question as the first prompt of a conversation, and as a search. */
async function ask(modelDir?: string): Promise<Outcome[]> {
  const sandbox = await createSandbox({ search: { modelDir } });
  try {
    await serve(sandbox);
    const client = await mcpClient(sandbox);
    const names = new Map<number | undefined, string>();
    for (const [name, draft] of MEMORIES)
      names.set(idsIn(await client.call('remember', { ...draft, project: sandbox.project }))[0], name);
    await until('all is indexed', async () => (await status(sandbox)).unindexed === 0);

    const named = (text: string): string[] => idsIn(text).flatMap((id) => names.get(id) ?? []);
    const outcomes: Outcome[] = [];
    for (const question of questions) {
      const { prompt } = question;
      const found = named(await client.call('search', { query: prompt, kinds: ['observation'], limit: 5 }));
      let stdout = '';
      const floor = await timed(() => fireHook(sandbox, { hook_event_name: 'Notification' }));
      const ms = await timed(
        async () => ({ stdout } = await fireHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt })),
      );
      outcomes.push({ ...question, found, hook: { ms, floor }, injected: named(contextOf(stdout)) });
    }
    return outcomes;
  } finally {
    await sandbox.close();
  }
}
