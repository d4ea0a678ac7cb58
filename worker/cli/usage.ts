import type { Spend } from '../contract/usage.ts';
import { count, localTime, plural } from '../contract/wording.ts';
import { printTable } from './layout.ts';
import { withLink, type Context } from './link.ts';
import { namedProject, type InProject } from './place.ts';
import { print, printJson } from './terminal.ts';

export interface UsageOptions extends InProject {
  days: number;
}

export async function usage(context: Context, options: UsageOptions): Promise<void> {
  const { days } = options;
  const report = await withLink(context, 'read', async (link) =>
    link.ask('usage.report', { projectId: await namedProject(link, options), days }),
  );
  if (context.json) return printJson(report);
  const { total, budget, byDay, byProject, byStage, pricesDate } = report;
  const { used, reserved, unknown, dailyTokens, resetsAt } = budget;
  print(
    `Today, in all projects: ${count(used)} of ${count(dailyTokens)} tokens`,
    reserved + unknown > 0 ? `, with ${count(reserved)} reserved for running calls and ${count(unknown)} unknown` : '',
    `. Resets at ${localTime(resetsAt)}.`,
  );
  if (total.calls === 0)
    return print(`No model was called in the last ${plural(days, 'day')}. The local observer costs nothing.`);
  print();
  printTable(
    ['BY', 'NAME', 'CALLS', 'TOKENS', 'COST'],
    [
      ...byDay.filter(({ spend }) => spend.calls > 0).map(({ day, spend }) => rowOf('day', day, spend)),
      ...byProject.map(({ project, spend }) => rowOf('project', project, spend)),
      ...byStage.map(({ stage, spend }) => rowOf('stage', stage, spend)),
      rowOf('total', plural(days, 'day'), total),
    ],
  );
  print();
  print({ text: `Costs are estimates, at the prices of ${pricesDate}.`, style: 'dim' });
}

/** Calls whose counts or price are unknown make a sum a lower bound. */
function rowOf(by: string, name: string, { calls, unknownCalls, unpricedCalls, total, cost }: Spend): string[] {
  const sum = (missing: number, text: string): string =>
    missing === 0 ? text : missing === calls ? 'unknown' : `≥ ${text}`;
  const dollars = cost === null ? 'unknown' : sum(unpricedCalls, `$${cost.toFixed(cost < 0.01 ? 4 : 2)}`);
  return [by, name, count(calls), sum(unknownCalls, count(total)), dollars];
}
