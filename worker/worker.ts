import { AGENTS } from './agents/agents.ts';
import type { WorkerEvents } from './contract/events.ts';
import { requests } from './contract/requests.ts';
import { dispatcher, type Requester } from './contract/rpc.ts';
import type { Check, Status } from './contract/status.ts';
import { Core, type CoreOptions, type Keys } from './core/core.ts';
import { allowLongSlices } from './core/slices.ts';
import { asRefusal } from './db/errors.ts';
import { startForgetting } from './erase/forget.ts';
import { startRedactingAgain } from './erase/redact-again.ts';
import { startRetention } from './erase/retention.ts';
import { handlersFor } from './handlers.ts';
import { dropUnstoredContexts } from './history/cursors.ts';
import { startWatcher, type Watcher } from './history/watcher.ts';
import { openPort, type Port } from './http/port.ts';
import { routesFor } from './http/routes.ts';
import { createImports } from './import/imports.ts';
import { eraseImportedPaths } from './import/store.ts';
import { noteFirstLaunch } from './jobs/first-launch.ts';
import { followExclusions } from './privacy/withheld.ts';
import { createRecall } from './recall/recall.ts';
import { Runner } from './runner/runner.ts';
import { ObserverTest } from './runner/try-observer.ts';
import { createSearch } from './search/search.ts';
import { announceChanges } from './views/announce.ts';
import { statusReader } from './views/status.ts';

/**
 * How much of the worker runs:
 * - `serve`: all of it, with the port and the watcher.
 * - `distil`: every job, but nothing comes in by itself.
 * - `import`: only the jobs that need no model.
 * - `read`: no jobs, and no lock.
 */
export type Mode = 'serve' | 'distil' | 'import' | 'read';

export interface WorkerOptions extends Omit<CoreOptions, 'lock'> {
  mode: Mode;
  onEvent?: <Name extends keyof WorkerEvents>(name: Name, event: WorkerEvents[Name]) => void;
  /** Lets another Cairn ask this one to give up the data folder. */
  onShutdownRequest?: () => void;
}

export interface Worker {
  core: Core;
  readonly port: number | null;
  request: Requester<typeof requests>;
  setKeys(keys: Keys): void;
  /** Looks for what the watcher missed, as after sleep. */
  rescan(): void;
  close(): Promise<void>;
}

/** Builds the worker. Throws a Refusal that says why if it cannot start. */
export async function startWorker({ mode, onEvent, onShutdownRequest, ...options }: WorkerOptions): Promise<Worker> {
  const core = new Core({ ...options, lock: mode !== 'read' });
  const serving = mode === 'serve';
  if (mode === 'import') allowLongSlices(core.db);
  const closers: (() => unknown)[] = [() => core.close()];
  const own = <Part extends { close(): unknown }>(part: Part): Part => {
    closers.push(() => part.close());
    return part;
  };
  const close = async (): Promise<void> => {
    for (let closer; (closer = closers.pop());) await closer();
  };

  try {
    if (serving) noteFirstLaunch(core);
    if (mode !== 'read') closers.push(followExclusions(core));
    let watcher: Watcher | undefined;
    let port: Port | undefined;
    const search = own(createSearch(core, { background: serving }));
    const recall = own(createRecall(core, search));
    const runner = mode === 'read' ? undefined : own(new Runner(core, search, { usesModel: mode !== 'import' }));
    const observerTest = new ObserverTest(core);
    closers.push(() => observerTest.cancel());
    const imports = own(createImports(core, { searchable: () => search.catchUp(), resume: serving }));
    const erasePlaces = (): Iterator<void> => {
      eraseImportedPaths(core.db);
      return dropUnstoredContexts(core.db);
    };
    const forgetting = own(startForgetting(core, search, { erases: mode !== 'read', erasePlaces }));
    if (mode !== 'read') own(startRedactingAgain(core, search));

    const readStatus = statusReader(core, search);
    const status = (): Status => readStatus(runner?.pause.current ?? null, port?.number ?? null);
    const doctor = async (): Promise<Check[]> => (await import('./doctor/doctor.ts')).runChecks(core, request, watcher);
    const handlers = handlersFor({ core, search, recall, forgetting, imports, runner, observerTest, status, doctor });
    const request: Worker['request'] = dispatcher(requests, handlers, (error) => core.explain(error));

    if (onEvent) {
      closers.push(announceChanges(core, status, (event) => onEvent('changed', event)));
      core.events.on('summaryStoredEvent', (event) => onEvent('summaryStoredEvent', event));
    }
    if (serving) {
      closers.push(startRetention(core));
      watcher = own(await startWatcher(core, AGENTS));
      port = own(
        await openPort(core, routesFor({ core, search, recall, watcher, status, request, onShutdownRequest })),
      );
    }

    let closing: Promise<void> | undefined;
    return {
      core,
      get port() {
        return port?.number ?? null;
      },
      request,
      setKeys(keys) {
        core.keys = keys;
        core.changed('settings');
      },
      rescan: () => watcher?.rescan(),
      close: () => (closing ??= close()),
    };
  } catch (error) {
    await close();
    throw asRefusal(error, core.paths.database);
  }
}
