import type { Agent } from '../agents/kit/agent.ts';
import type { Core } from '../core/core.ts';
import { Follower } from './follower.ts';

export interface Watcher {
  /** Looks at every file again. Events are lost while the machine sleeps. */
  rescan(): void;
  state(): { roots: { path: string; watching: boolean }[]; files: number };
  close(): Promise<void>;
}

/** Follows the agents' transcripts while the setting allows it. Resolves once it knows which files predate it. */
export async function startWatcher(core: Core, agents: readonly Agent[]): Promise<Watcher> {
  const roots = agents.flatMap(({ history }) => history.folders(core).map((path) => ({ path, history })));
  let followers: Follower[] = [];
  const stop = async (): Promise<void> => {
    await Promise.all(followers.splice(0).map((follower) => follower.close()));
  };
  const obeySetting = async (): Promise<void> => {
    if (!core.settings.watchTranscripts) {
      await stop();
      // What is written meanwhile was not wanted, so the next start is a first start.
      core.db.sql('DELETE FROM watched_roots').run();
    } else if (followers.length === 0) {
      followers = roots.map((root) => new Follower(core, root));
      await Promise.all(followers.map((follower) => follower.start()));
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
      roots: roots.map(({ path }, index) => ({ path, watching: followers[index]?.tree.watching ?? false })),
      files: followers.reduce((sum, { tree }) => sum + tree.sources.size, 0),
    }),
    async close() {
      unsubscribe();
      await switching;
      await stop();
    },
  };
}
