// How often a prompt gets the memory that answers it, and how often one that is beside the point.
import { serve, status } from '../support/cairn.ts';
import { embeddingModel } from '../support/embedding-model.ts';
import { contextOf, fireHook, idsIn } from '../support/hook.ts';
import { mcpClient } from '../support/mcp.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import type { Benchmark, Figure } from './figures.ts';
import { MEMORIES } from './relevance-history.ts';
import { questions, type Question } from './relevance-questions.ts';

interface Outcome extends Question {
  injected: string[];
  found: string[];
}

const benchmark: Benchmark = async () => {
  const keyword = await ask();
  const modelDir = await embeddingModel();
  const answerable = keyword.filter(({ answers }) => answers.length > 0);
  const isHit = ({ injected, answers }: Outcome): boolean => injected.some((name) => answers.includes(name));
  const isOff = ({ injected, answers, related }: Outcome): boolean =>
    injected.some((name) => ![...answers, ...related].includes(name));
  const heldOut = (outcomes: Outcome[]): Outcome[] => outcomes.filter((outcome) => outcome.heldOut);
  return [
    share('Prompt gets its answer', answerable, isHit),
    share('… held out from tuning', heldOut(answerable), isHit),
    ...[...Map.groupBy(answerable, ({ group }) => group)].map(([group, outcomes]) =>
      share(`… ${group}`, outcomes, isHit),
    ),
    share('Prompt gets an irrelevant memory', keyword, isOff),
    share('… held out from tuning', heldOut(keyword), isOff),
    share(
      '… with no answer',
      keyword.filter((outcome) => !answerable.includes(outcome)),
      isOff,
    ),
    ...searchFigures('keywords', keyword),
    ...searchFigures('with vectors', await ask(modelDir)),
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
      const { stdout } = await fireHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt });
      outcomes.push({ ...question, found, injected: named(contextOf(stdout)) });
    }
    return outcomes;
  } finally {
    await sandbox.close();
  }
}
