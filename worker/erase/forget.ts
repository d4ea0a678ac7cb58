import { rm } from 'node:fs/promises';
import type { Handlers, Parsed } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { Backoff } from '../core/backoff.ts';
import type { Core } from '../core/core.ts';
import { inSlices, shortenSlices } from '../core/slices.ts';
import { wipeTraces } from '../db/wipe.ts';
import { owedErasures, settleErasuresUpTo } from '../privacy/erasures.ts';
import type { Search } from '../search/search.ts';
import { planErasure } from './plan.ts';
import { fingerprintOf, previewOf } from './preview.ts';
import { giveSpaceBack } from './retention.ts';
import { beginErasure, stepsOf } from './steps.ts';

/** Erasing changes pages all over the file, and a hook waits while the log is copied there. So the log is kept short. */
const LOG_PAGES = 400;

const LEFT_FOR_LATER = 'Forget is not finished. Cairn finishes it when it next starts.';

export interface Forgetting {
  handlers: Handlers<'forget' | 'forget.preview'>;
  close(): Promise<void>;
}

interface Options {
  /** Whether this process holds the data folder's lock, and so may erase. */
  erases: boolean;
  /** Once conversations or a project are gone: the steps that erase what later layers know of their places. */
  erasePlaces(): Iterator<void>;
}

/** Answers Forget, and finishes every erasure that is owed: also one that a quit or a full disk cut short. */
export function startForgetting(core: Core, search: Search, options: Options): Forgetting {
  const { db } = core;
  const closing = new AbortController();
  const { signal } = closing;
  const backoff = new Backoff();
  let cancelRetry: (() => void) | undefined;
  /** A quit waits for this, so that what the user has confirmed is owed. */
  let begun: Promise<void> | undefined;
  let running: Promise<string | undefined> | undefined;

  const take = (steps: Iterator<void>): Promise<void> => inSlices(db, () => !steps.next().done, signal);

  async function eraseOwed(): Promise<void> {
    while (!signal.aborted) {
      const owed = owedErasures(db);
      const last = owed.at(-1);
      if (!last) return;
      // A backup is in an older format, in which today's code cannot follow what came of what.
      await rm(core.paths.backups, { recursive: true, force: true });
      for (const erasure of owed) await take(stepsOf(core, erasure));
      if (owed.some(({ conversations, projectId }) => conversations.length > 0 || projectId))
        await take(options.erasePlaces());
      core.changed('activity', 'memories', 'receipts', 'usage', 'imports');
      await search.purge(signal);
      await giveSpaceBack(db, signal);
      await wipeTraces(db, signal);
      if (!signal.aborted) settleErasuresUpTo(db, last.id);
    }
  }

  /** Gives the reason if it could not finish. It is then shown as a problem, and tried again. */
  async function tryErasing(): Promise<string | undefined> {
    cancelRetry?.();
    cancelRetry = undefined;
    const usualLog = Number(db.connection.pragma('wal_autocheckpoint', { simple: true }));
    db.connection.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
    const restoreSlices = shortenSlices(db);
    try {
      await eraseOwed();
      backoff.reset();
      core.report('forget', null);
      return signal.aborted ? LEFT_FOR_LATER : undefined;
    } catch (error) {
      const reason = `Forget is not finished. ${core.explain(error)} Cairn keeps trying.`;
      core.report('forget', reason);
      if (!signal.aborted) cancelRetry = core.clock.after(backoff.next(), () => void erase());
      return reason;
    } finally {
      restoreSlices();
      db.connection.pragma(`wal_autocheckpoint = ${usualLog}`);
    }
  }

  function erase(): Promise<string | undefined> {
    return (running ??= tryErasing().finally(() => (running = undefined)));
  }

  async function begin({ shown, ...target }: Parsed<'forget'>): Promise<void> {
    if (!options.erases) throw new Refusal('The store was opened only for reading.');
    const { staying: _, ...erasure } = await planErasure(core, target);
    if (shown !== undefined && shown !== fingerprintOf(erasure, target))
      throw new Refusal('What would be erased has changed since it was shown. Nothing was erased: look again.');
    beginErasure(core, erasure);
  }

  const wake = (): void => {
    if (options.erases && !cancelRetry && db.value('SELECT 1 FROM erasures')) void erase();
  };
  const unsubscribe = core.onChange(['memories'], wake);
  wake();

  return {
    handlers: {
      'forget.preview': async (target) => previewOf(core, await planErasure(core, target), target),
      async forget(request) {
        const beginning = Promise.allSettled([begun]).then(() => begin(request));
        begun = beginning;
        await beginning;
        // One that was just ending may have missed this erasure.
        await running;
        const reason = signal.aborted ? LEFT_FOR_LATER : await erase();
        if (reason) throw new Refusal(reason);
      },
    },
    async close() {
      closing.abort();
      unsubscribe();
      cancelRetry?.();
      await Promise.allSettled([begun, running]);
    },
  };
}
