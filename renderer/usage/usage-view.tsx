import { useWorker } from '../bridge/worker.ts';
import './usage.css';
import { format } from 'date-fns';
import { ChartColumn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Budget, Spend, Stage, Tokens, UsageReport } from '../../worker/contract/usage.ts';
import { plural } from '../../worker/contract/wording.ts';
import { useRequest } from '../bridge/use-request.ts';
import { openSettings } from '../state/settings.ts';
import { useProject } from '../state/navigation.ts';
import { Segmented } from '../ui/choice.tsx';
import { compact, costOf, dollars, tokensOf } from '../ui/format.ts';
import { Await, Empty, Notice } from '../ui/states.tsx';
import { Line } from '../ui/text.tsx';
import { Scroller, ViewFrame } from '../ui/view.tsx';
import { DailyChart, type Measure } from './daily-chart.tsx';

const STAGES: Record<Stage, string> = {
  extract: 'Extract',
  summarize: 'Summarize',
  notes: 'Notes',
  audit: 'Audit',
  test: 'Test',
};

const TOKEN_KINDS: [keyof Tokens, string][] = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cacheRead', 'Cache read'],
  ['cacheWrite', 'Cache write'],
  ['reasoning', 'Reasoning, within output'],
];

export default function UsageView(): ReactNode {
  const [days, setDays] = useState('30');
  const loaded = useRequest('usage.report', { projectId: useProject()?.id, days: Number(days) });
  return (
    <ViewFrame
      title="Usage"
      bar={
        <Segmented<string>
          label="Period"
          value={days}
          onChange={setDays}
          options={{ 7: '7 days', 30: '30 days', 90: '90 days', 365: 'Year' }}
        />
      }
    >
      <Await loaded={loaded}>{(report) => <Report report={report} />}</Await>
    </ViewFrame>
  );
}

function Report({ report }: { report: UsageReport }): ReactNode {
  const { total, budget, byDay, byProject, byStage, pricesDate } = report;
  const [measure, setMeasure] = useState<Measure>('tokens');
  const period = plural(byDay.length, 'day');
  const context = total.contextShare === null ? 'unknown' : `${Math.ceil(total.contextShare * 100)}%`;
  return (
    <Scroller label="Usage" className="page usage">
      <div className="figures">
        <Today budget={budget} />
        <Figure name={`Tokens, ${period}`} value={tokensOf(total)} note={plural(total.calls, 'model call')} />
        <Figure name={`Cost, ${period}`} value={costOf(total)} note={`Estimated, at the prices of ${pricesDate}`} />
      </div>
      {total.unpricedCalls > 0 && (
        <Notice
          tone="info"
          text={`${plural(total.unpricedCalls, 'call has', 'calls have')} no known price or no token count yet. What is unknown is left out of these sums.`}
        />
      )}
      {total.calls === 0 ? (
        <div className="card">
          <Empty
            icon={ChartColumn}
            title="No model was called in this period"
            text="The local observer costs nothing. Every call to a model is counted here, failed ones too."
          />
        </div>
      ) : (
        <>
          <div className="card stack">
            <div className="inline">
              <h2 className="grow">By day</h2>
              <Segmented<Measure>
                label="Measure"
                value={measure}
                onChange={setMeasure}
                options={{ tokens: 'Tokens', cost: 'Cost' }}
              />
            </div>
            <DailyChart days={byDay} budget={budget} measure={measure} />
          </div>
          <div className="breakdowns">
            <Breakdown by="project" rows={byProject.map(({ project, spend }) => [project, spend])} />
            <Breakdown by="stage" rows={byStage.map(({ stage, spend }) => [STAGES[stage], spend])} />
          </div>
          <dl className="card kinds">
            {TOKEN_KINDS.map(([kind, name]) => (
              <div key={kind}>
                <dt>{name}</dt>
                <dd>{compact(total.tokens[kind])}</dd>
              </div>
            ))}
            <div>
              <dt>Fullest context window</dt>
              <dd>{context}</dd>
            </div>
          </dl>
        </>
      )}
    </Scroller>
  );
}

function Figure({ name, value, note }: { name: string; value: string; note: string }): ReactNode {
  return (
    <div className="card figure">
      <h2>{name}</h2>
      <strong>{value}</strong>
      <p>{note}</p>
    </div>
  );
}

function Today({
  budget: { used, reserved, unknown, dailyTokens, estimatedCost, resetsAt },
}: {
  budget: Budget;
}): ReactNode {
  const isFull = useWorker(({ status }) => status.paused?.cause === 'budget');
  const parts = [
    `${compact(used - reserved - unknown)} used`,
    `${compact(reserved)} reserved for running calls`,
    `${compact(unknown)} unknown`,
  ];
  return (
    <div className="card figure">
      <div className="inline">
        <h2 className="grow">Today, all projects</h2>
        <button type="button" className="link" onClick={() => openSettings('Observer')}>
          Change cap
        </button>
      </div>
      <p>
        <strong>{compact(used)}</strong> of {compact(dailyTokens)}
      </p>
      <progress
        aria-label="Today’s budget"
        className={isFull || used >= dailyTokens * 0.8 ? 'near' : undefined}
        max={dailyTokens}
        value={used}
      />
      <p title="A call reserves the most that it could use. If its counts never arrive, that stays on the day as unknown.">
        {parts.join(' · ')}
      </p>
      <p>
        {isFull && 'The next call does not fit in what is left. '}
        Resets at {format(resetsAt, 'HH:mm')}.
        {estimatedCost ? ` The whole cap would cost about ${dollars(estimatedCost)}.` : ''}
      </p>
    </div>
  );
}

function Breakdown({ by, rows }: { by: string; rows: [name: string, spend: Spend][] }): ReactNode {
  const most = Math.max(1, ...rows.map(([, { total }]) => total));
  return (
    <div className="card">
      <table aria-label={`By ${by}`}>
        <thead>
          <tr>
            <th>By {by}</th>
            <th>Tokens</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, spend], index) => (
            <tr key={index}>
              <td>
                <Line text={name} />
                <progress aria-hidden max={most} value={spend.total} />
              </td>
              <td>{tokensOf(spend)}</td>
              <td>{costOf(spend)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
