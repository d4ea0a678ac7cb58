import { _electron, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sandboxSwitches } from '../../scripts/chromium-sandbox.ts';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import { launchApp, type Launched } from '../support/app.ts';
import { api, endpointOf } from '../support/cairn.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { atMost, percentile, type Figure, type Size } from './figures.ts';
import { eventMaker, postEvents } from './load.ts';
import { fillStore, ROWS } from './store.ts';

const LAUNCHES = 7;
const EVENTS = 40;
const BURST = 5000;
const SCROLL = { frames: 120, pixels: 240 };

/** The real app, on a store with as many memories as messages. */
export default async function window(size: Size): Promise<Figure[]> {
  const sandbox = await createSandbox({ app: { onboarded: true } });
  try {
    await fillStore(sandbox, ROWS[size], ROWS[size]);
    const launches: Launch[] = [];
    const floors: Launch[] = [];
    for (let run = 0; run < LAUNCHES; run++) {
      floors.push(await timeLaunch(await launchBare(sandbox)));
      launches.push(await timeLaunch(await launchApp(sandbox)));
    }

    const launched = await launchApp(sandbox);
    const { app, window: page } = launched;
    await page.getByRole('navigation').getByRole('button', { name: 'Activity' }).click();
    await page.getByRole('row').first().waitFor();
    const delays = await eventDelays(sandbox, page);
    const longest = (during: string, work: () => Promise<unknown>): Promise<Figure[]> =>
      longestTask(sandbox, launched, during, work);
    const figures = [
      atMost('From launch to a filled Home, p50', median(launches, 'filled'), 'ms', 1000, median(floors, 'filled')),
      { name: 'Until its recap has the whole week, p50', value: median(launches, 'whole'), unit: 'ms' },
      atMost('From a hook to its row on screen, p95', percentile(delays, 0.95), 'ms', 100),
      ...(await longest('scrolling Activity', () => scroll(page))),
    ];
    await page.evaluate(`document.querySelector('[role=grid]').scrollTop = 0`);
    const burst = async (): Promise<void> => {
      await postEvents(endpointOf(sandbox), BURST, eventMaker(sandbox.project));
      await sleep(1000);
    };
    figures.push(...(await longest(`in a burst of ${BURST.toLocaleString('en')} events`, burst)));
    await page.getByRole('navigation').getByRole('button', { name: 'Memory' }).click();
    await page.getByRole('region', { name: 'Memory' }).waitFor();
    figures.push(...(await longest('scrolling Memory', () => scroll(page))));

    const renderers = (): Promise<number> =>
      app.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab').length);
    await page.close();
    await sleep(2000);
    return [...figures, atMost('Renderers left once the window is closed', await renderers(), 'processes', 0)];
  } finally {
    await sandbox.close();
  }
}

/** Electron with one row in a page and nothing else, started the same way. */
async function launchBare(sandbox: Sandbox): Promise<Pick<Launched, 'app' | 'window'>> {
  const main = sandbox.write(
    'bare.cjs',
    `const { app, BrowserWindow } = require('electron');
     app.whenReady().then(() => new BrowserWindow().loadURL('data:text/html,<p role=row>Row'));`,
  );
  const executablePath = electronRuntime();
  const app = await _electron.launch({
    executablePath,
    args: [...sandboxSwitches(executablePath), main],
    env: sandbox.env,
  });
  return { app, window: await app.firstWindow() };
}

/** Milliseconds from the start of the process, and so with the time that the debugger takes to attach. */
type Launch = Record<'filled' | 'whole', number>;

function median(launches: Launch[], until: keyof Launch): number {
  return percentile(
    launches.map((launch) => launch[until]),
    0.5,
  );
}

/** Then it quits the app. */
async function timeLaunch({ app, window: page }: Pick<Launched, 'app' | 'window'>): Promise<Launch> {
  // `waitForFunction` would evaluate its text in the page, which the page's policy forbids.
  const whenShown = (selector: string): Promise<number> =>
    page.evaluate(`new Promise(function look(resolve) {
      if (document.querySelector('[role=row], ${selector}')) resolve(Date.now());
      else setTimeout(look, 5, resolve);
    })`);
  const filled = await whenShown('.report');
  const whole = await whenShown('[aria-busy=false] .report');
  const start = await app.evaluate(() => performance.timeOrigin);
  await app.close();
  return { filled: filled - start, whole: whole - start };
}

async function eventDelays(sandbox: Sandbox, page: Page): Promise<number[]> {
  const delays: number[] = [];
  for (let n = 0; n < EVENTS; n++) {
    const command = `echo event-${n}-sent`;
    await page.evaluate(`void (globalThis.painted = new Promise((resolve) => {
      new MutationObserver((_, observer) => {
        if (!document.body.textContent.includes('${command}')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      }).observe(document.body, { subtree: true, childList: true });
    }))`);
    await sleep(150);
    const sent = Date.now();
    await api(sandbox, '/api/hook', {
      hook_event_name: 'PostToolUse',
      session_id: `live-${Math.floor(n / 20)}`,
      cwd: sandbox.project,
      tool_name: 'Bash',
      tool_use_id: `live-${n}`,
      tool_input: { command },
      tool_response: 'ok',
    });
    delays.push((await page.evaluate<number>('painted')) - sent);
  }
  return delays;
}

function scroll(page: Page): Promise<void> {
  return page.evaluate(`(async () => {
    for (let frame = 0; frame < ${SCROLL.frames}; frame++) {
      document.querySelector('[role=grid]').scrollTop += ${SCROLL.pixels};
      await new Promise(requestAnimationFrame);
    }
  })()`);
}

interface TraceEvent {
  pid: number;
  tid: number;
  /** Microseconds by the clock, and of the thread's own CPU time. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/** The longest task on the page's main thread, from Chromium's own trace. */
async function longestTask(
  sandbox: Sandbox,
  { app }: Launched,
  during: string,
  work: () => Promise<unknown>,
): Promise<Figure[]> {
  const pid = await app.evaluate(
    ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.getOSProcessId() ?? 0,
  );
  await app.evaluate(
    ({ contentTracing }, only) =>
      contentTracing.startRecording({ included_categories: ['toplevel'], included_process_ids: [only] }),
    pid,
  );
  await work();
  const file = await app.evaluate(
    ({ contentTracing }, path) => contentTracing.stopRecording(path),
    join(sandbox.home, 'trace.json'),
  );
  const { traceEvents } = JSON.parse(readFileSync(file, 'utf8')) as { traceEvents: TraceEvent[] };
  const main = traceEvents.find((event) => event.pid === pid && event.args?.name === 'CrRendererMain');
  if (!main) throw new Error('The trace has no main thread');
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === main.tid);
  const most = (field: 'dur' | 'tdur'): number =>
    tasks.reduce((top, task) => Math.max(top, task[field] ?? 0), 0) / 1000;
  return [
    atMost(`The longest task ${during}`, most('dur'), 'ms', 50),
    { name: `The most CPU time in a task ${during}`, value: most('tdur'), unit: 'ms' },
  ];
}
