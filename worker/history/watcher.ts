import { setTimeout as sleep } from 'node:timers/promises';
import { historyFolders } from '../agents/agents.ts';
import type { Agent, History } from '../agents/kit/agent.ts';
import { isDisconnected, isFollowed } from '../agents/state.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { connectedAt } from '../privacy/chosen-agents.ts';
import { learnPrivateTurns } from './cursors.ts';
import { Follower, type Root } from './follower.ts';

/** How long an agent may be kept waiting for its history to be read. A backlog goes on being read after that. */
const CATCH_UP_MS = 300;

export interface Watcher {
  /** Looks at every file again. Events are lost while the machine sleeps. */
  rescan(): void;
  /** Waits briefly for what is being read. A source that a hook names is read first, without word of a change. */
  catchUp(name?: string): Promise<void>;
  /** Waits as briefly to learn which turns of a transcript are private. If it is not followed, no text of it is stored. */
  learnTurns(history: History, path: string): Promise<void>;
  state(): { roots: { path: string; watching: boolean }[]; files: number };
  close(): Promise<void>;
}

/** Without `watchTranscripts`, history is read only where a connected agent has no other way in, and only while Cairn runs. */
function isWanted(core: Core, agent: Agent): boolean {
  if (core.settings.watchTranscripts) return isFollowed(core, agent);
  return Boolean(agent.capturedFromHistory && connectedAt(core.db, agent.name) && !isDisconnected(core, agent));
}

/** Follows the agents' history. Resolves once it knows which files predate it. */
export async function startWatcher(core: Core, agents: readonly Agent[]): Promise<Watcher> {
  const roots = (): Root[] =>
    agents.flatMap((agent) => {
      const { history } = agent;
      return history && isWanted(core, agent) ? historyFolders(core, agent).map((path) => ({ path, history })) : [];
    });
  const followers = new Map<string, Follower>();
  const stopAllBut = async (wanted: Root[]): Promise<void> => {
    const unwanted = [...followers].filter(([path]) => !wanted.some((root) => root.path === path));
    for (const [path] of unwanted) followers.delete(path);
    await Promise.all(unwanted.map(([, follower]) => follower.close()));
  };
  const follow = async (root: Root): Promise<void> => {
    if (followers.has(root.path)) return;
    const follower = new Follower(core, root);
    followers.set(root.path, follower);
    await follower.start();
  };
  const obeySettings = async (): Promise<void> => {
    const wanted = roots();
    await stopAllBut(wanted);
    // What is written meanwhile was not wanted, so the next start is a first start.
    if (!core.settings.watchTranscripts) core.db.sql('DELETE FROM watched_roots').run();
    await Promise.all(wanted.map(follow));
  };

  let switching = obeySettings();
  const unsubscribe = core.onChange(['settings'], () => {
    switching = switching.then(obeySettings).catch((error: unknown) => core.log.bug(error));
  });
  await switching;

  const closing = new AbortController();
  const skims = new Map<string, Promise<void>>();
  const briefly = (work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work, sleep(CATCH_UP_MS, undefined, { ref: false })]);
  const skim = (history: History, path: string): Promise<void> => {
    const running =
      skims.get(path) ??
      learnPrivateTurns(core, history, path, closing.signal)
        .catch((error: unknown) => core.report('capture', `Cannot read ${path}: ${core.explain(error)}`))
        .finally(() => skims.delete(path));
    skims.set(path, running);
    return running;
  };
  return {
    rescan: () => followers.forEach((follower) => follower.scan()),
    async catchUp(name) {
      await briefly(Promise.all([...followers.values()].map((follower) => follower.catchUp(name))));
    },
    async learnTurns(history, path) {
      const follower = [...followers.values()].find(({ tree }) => tree.sources.has(path));
      if (follower) await briefly(follower.catchUp(history.nameOf(path)));
      else if (history.sourceOf(path) && statIfAny(path)?.isFile()) await briefly(skim(history, path));
    },
    state: () => ({
      roots: roots().map(({ path }) => ({ path, watching: followers.get(path)?.tree.watching ?? false })),
      files: [...followers.values()].reduce((sum, { tree }) => sum + tree.sources.size, 0),
    }),
    async close() {
      unsubscribe();
      closing.abort();
      await Promise.all([switching, ...skims.values()]);
      await stopAllBut([]);
    },
  };
}
