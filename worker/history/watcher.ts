import type { Agent } from '../agents/kit/agent.ts';
import type { Core } from '../core/core.ts';
import { isFollowed } from './choosing.ts';
import { Follower, type Root } from './follower.ts';

export interface Watcher {
  /** Looks at every file again. Events are lost while the machine sleeps. */
  rescan(): void;
  state(): { roots: { path: string; watching: boolean }[]; files: number };
  close(): Promise<void>;
}

/** Follows the agents' transcripts while the setting allows it. Resolves once it knows which files predate it. */
export async function startWatcher(core: Core, agents: readonly Agent[]): Promise<Watcher> {
  const roots = (): Root[] =>
    agents
      .filter((agent) => isFollowed(core, agent))
      .flatMap(({ history }) => history.folders(core).map((path) => ({ path, history })));
  const followers = new Map<string, Follower>();
  const stop = async (): Promise<void> => {
    const running = [...followers.values()];
    followers.clear();
    await Promise.all(running.map((follower) => follower.close()));
  };
  const follow = async (root: Root): Promise<void> => {
    if (followers.has(root.path)) return;
    const follower = new Follower(core, root);
    followers.set(root.path, follower);
    await follower.start();
  };
  const obeySetting = async (): Promise<void> => {
    if (core.settings.watchTranscripts) {
      await Promise.all(roots().map(follow));
    } else {
      await stop();
      // What is written meanwhile was not wanted, so the next start is a first start.
      core.db.sql('DELETE FROM watched_roots').run();
    }
  };

  let switching = obeySetting();
  const unsubscribe = core.onChange(['settings'], () => {
    switching = switching.then(obeySetting).catch((error: unknown) => core.log.bug(error));
  });
  await switching;
  return {
    rescan: () => followers.forEach((follower) => follower.scan()),
    state: () => ({
      roots: roots().map(({ path }) => ({ path, watching: followers.get(path)?.tree.watching ?? false })),
      files: [...followers.values()].reduce((sum, { tree }) => sum + tree.sources.size, 0),
    }),
    async close() {
      unsubscribe();
      await switching;
      await stop();
    },
  };
}
