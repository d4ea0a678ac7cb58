import { format, parseISO } from 'date-fns';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Budget, UsageReport } from '../../worker/contract/usage.ts';
import { plural } from '../../worker/contract/wording.ts';
import { compact, costOf, dollars, tokensOf } from '../ui/format.ts';

export type Measure = 'tokens' | 'cost';

/** A cap this many times the busiest day would flatten every bar, so it is left off the chart. */
const FARTHEST_CAP = 8;
const TICK = { fill: 'var(--muted)', fontSize: 11 };

const dayName = (day: string): string => format(parseISO(day), 'MMM d');

export function DailyChart(props: { days: UsageReport['byDay']; budget: Budget; measure: Measure }): ReactNode {
  const { days, budget, measure } = props;
  const [cap, show] = measure === 'tokens' ? [budget.dailyTokens, compact] : [budget.estimatedCost, dollars];
  const data = days.map(({ day, spend }) => ({ day, value: measure === 'tokens' ? spend.total : spend.cost }));
  const busiest = Math.max(...data.map(({ value }) => value ?? 0));

  function tip({ label }: { label?: string | number }): ReactNode {
    const entry = days.find(({ day }) => day === label);
    return (
      entry && (
        <div className="popover tip">
          <strong>{dayName(entry.day)}</strong>
          <span>{plural(entry.spend.calls, 'call')}</span>
          <span>Tokens: {tokensOf(entry.spend)}</span>
          <span>Cost: {costOf(entry.spend)}</span>
        </div>
      )
    );
  }

  return (
    <BarChart
      responsive
      className="chart"
      data={data}
      aria-label={`The ${measure} of each day`}
      margin={{ top: 18, right: 4 }}
    >
      <CartesianGrid vertical={false} stroke="var(--rule)" />
      <XAxis dataKey="day" tickFormatter={dayName} tick={TICK} tickLine={false} axisLine={false} minTickGap={36} />
      <YAxis tickFormatter={(value: number) => show(value)} tick={TICK} tickLine={false} axisLine={false} width={52} />
      <Tooltip
        content={tip}
        cursor={{ fill: 'var(--hover)', stroke: 'none' }}
        filterNull={false}
        isAnimationActive={false}
      />
      <Bar dataKey="value" fill="var(--moss)" radius={[3, 3, 0, 0]} maxBarSize={36} isAnimationActive={false} />
      {cap !== null && cap > 0 && cap <= busiest * FARTHEST_CAP && (
        <ReferenceLine
          y={cap}
          ifOverflow="extendDomain"
          stroke="var(--amber)"
          strokeDasharray="4 4"
          label={{ ...TICK, fill: 'var(--amber)', value: `Daily cap, ${show(cap)}`, position: 'insideBottomLeft' }}
        />
      )}
    </BarChart>
  );
}
