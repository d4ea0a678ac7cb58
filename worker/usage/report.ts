import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Parsed } from '../contract/requests.ts';
import { DEFAULT_CLAUDE_MODEL, type Settings } from '../contract/settings.ts';
import type { Estimate, Spend, Stage, UsageReport } from '../contract/usage.ts';
import { dayOf } from '../contract/wording.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { tokensToday } from './ledger.ts';
import { costAt, loadPrices, priceOf } from './prices.ts';
import { addSpend, addTo, NO_SPEND, spendOf, type Entry } from './spend.ts';

interface Row extends Entry {
  id: number;
  stage: Stage;
  projectId: number | null;
}

const LEDGER = `
  SELECT id, at, stage, project_id AS projectId, model, input, output,
         cache_read AS cacheRead, cache_write AS cacheWrite, reasoning
  FROM model_calls LEFT JOIN model_usage ON call_id = id`;

/** Few enough calls to read and fold within a slice. */
const PAGE = 2000;

/** What a job adds to its own input: its reply, and its share of an audit. */
const TYPICAL = { output: 400, auditInput: 1500, auditOutput: 20, outputShareOfBudget: 0.1 };

/** The last `days` local days, today included. `reserved` is what the running calls hold of today's cap. */
export async function usageReport(
  core: Core,
  { projectId, days, observer = core.settings.observer }: Parsed<'usage.report'>,
  reserved = (): number => 0,
): Promise<UsageReport> {
  const prices = await loadPrices();
  const now = core.clock.now();
  const byDay: UsageReport['byDay'] = [];
  const byProject = new Map<number | null, Spend>();
  const byStage = new Map<Stage, Spend>();
  let read = 0;

  for (let offset = 1 - days; offset <= 0; offset++) {
    const start = startOfDay(now, offset);
    let ofDay = NO_SPEND;
    for (const page of pagesOf(core.db, start, startOfDay(now, offset + 1))) {
      for (const row of page) {
        if (projectId !== undefined && row.projectId !== projectId) continue;
        const spend = spendOf(row, prices);
        ofDay = addSpend(ofDay, spend);
        addTo(byProject, row.projectId, spend);
        addTo(byStage, row.stage, spend);
      }
      if ((read += page.length) < PAGE) continue;
      read = 0;
      await nextTurn();
    }
    byDay.push({ day: dayOf(start), spend: ofDay });
  }

  const estimatedCost = await costOfCap(core, observer);
  const { counted, held } = tokensToday(core);
  const running = Math.min(held, reserved());
  return {
    total: byDay.map(({ spend }) => spend).reduce(addSpend, NO_SPEND),
    byDay,
    byProject: largestFirst(byProject).map(([id, spend]) => ({ project: projectName(core.db, id), spend })),
    byStage: largestFirst(byStage).map(([stage, spend]) => ({ stage, spend })),
    budget: {
      dailyTokens: core.settings.budget.dailyTokens,
      used: counted + held,
      reserved: running,
      unknown: held - running,
      resetsAt: startOfDay(now, 1),
      estimatedCost,
    },
    pricesDate: prices.date,
  };
}

function costOfCap(core: Core, observer: Settings['observer']): Promise<number | null> {
  const { dailyTokens } = core.settings.budget;
  const output = dailyTokens * TYPICAL.outputShareOfBudget;
  return costWith(core, observer, dailyTokens - output, output);
}

export async function spendOfConversation({ db }: Core, sessionId: string): Promise<Spend> {
  const prices = await loadPrices();
  const rows = db.sql<Row>(`${LEDGER} WHERE session_id = ?`).all(sessionId);
  return rows.map((row) => spendOf(row, prices)).reduce(addSpend, NO_SPEND);
}

/** What jobs with this much input would take with the chosen model, replies and audits included. */
export async function estimateOf(
  core: Core,
  { jobs, inputTokens }: { jobs: number; inputTokens: number },
): Promise<Estimate> {
  const input = inputTokens + jobs * TYPICAL.auditInput;
  const output = jobs * (TYPICAL.output + TYPICAL.auditOutput);
  return { jobs, tokens: input + output, cost: await costWith(core, core.settings.observer, input, output) };
}

function* pagesOf(db: Db, start: number, end: number): Generator<Row[]> {
  const next = db.sql<Row>(`${LEDGER} WHERE (at, id) > (?, ?) AND at < ? ORDER BY at, id LIMIT ${PAGE}`);
  for (let after: { at: number; id: number } | undefined = { at: start, id: 0 }; after;) {
    const page = next.all(after.at, after.id, end);
    yield page;
    after = page[PAGE - 1];
  }
}

async function costWith(
  core: Core,
  observer: Settings['observer'],
  input: number,
  output: number,
): Promise<number | null> {
  const prices = await loadPrices();
  const name = modelOf(core.db, observer);
  const model = name && prices.find(name);
  const price = model && priceOf(model, core.clock.now(), 0);
  return price ? costAt(price, { input, output }) : null;
}

/** What an alias such as `haiku` means depends on the user's Claude Code, and the latest call tells. */
function modelOf(db: Db, { kind, model }: Settings['observer']): string | undefined {
  if (kind !== 'claude') return kind === 'openai' ? model : undefined;
  const chosen = model ?? DEFAULT_CLAUDE_MODEL;
  const latest = db.values<string | null>('SELECT model FROM model_usage ORDER BY call_id DESC LIMIT 50').find(Boolean);
  return latest?.includes(`-${chosen}-`) ? latest : chosen;
}

function largestFirst<Key>(groups: Map<Key, Spend>): [Key, Spend][] {
  return [...groups].sort(([, a], [, b]) => b.total - a.total);
}

function projectName(db: Db, id: number | null): string {
  if (id === null) return 'No project';
  return db.value<string>('SELECT name FROM projects WHERE id = ?', id) ?? 'Forgotten project';
}
