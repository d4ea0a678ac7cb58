// The user's two answers about turns that are held out: see conversations/held-turns.ts.
import { AGENTS, historyFolders } from '../agents/agents.ts';
import type { Handlers } from '../contract/requests.ts';
import { heldConversations, heldTurnsOf, wantHeldTurns } from '../conversations/held-turns.ts';
import { makeTurnPrivate } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { sourcesUnder } from '../history/tree.ts';
import { keepStoredTurnOut } from '../privacy/marks.ts';

export function heldTurnHandlers(
  core: Core,
  imports: Handlers<'imports.start' | 'imports.wait'>,
): Handlers<'held.list' | 'held.takeIn' | 'held.keepOut'> {
  const { db } = core;
  const heldIn = (sessionIds: string[]): number[] => [...new Set(sessionIds)].flatMap((id) => heldTurnsOf(db, id));
  return {
    'held.list': () => heldConversations(db),
    async 'held.takeIn'({ sessionIds }) {
      const asked = sessionIds.filter((id) => heldTurnsOf(db, id).length > 0);
      const before = heldIn(asked).length;
      db.transaction(() => asked.forEach((id) => wantHeldTurns(db, id)));
      const paths = transcriptsOf(core, new Set(asked));
      if (paths.length > 0) await imports['imports.wait'](await imports['imports.start']({ paths, local: true }));
      core.changed('activity');
      const left = heldIn(asked).length;
      return { taken: Math.max(0, before - left), left };
    },
    'held.keepOut': ({ sessionIds }) =>
      db.transaction(() => {
        const turns = heldIn(sessionIds);
        for (const turnId of turns) {
          makeTurnPrivate(db, turnId);
          keepStoredTurnOut(db, turnId);
        }
        core.changed('activity');
        return turns.length;
      }),
  };
}

/** With those of their subagents. The store keeps no transcript's path, so they are looked for. */
function transcriptsOf(core: Core, sessionIds: Set<string>): string[] {
  return AGENTS.flatMap((agent) => {
    const { history } = agent;
    if (!history?.lineFormat?.mayHaveBeenOff) return [];
    return historyFolders(core, agent)
      .flatMap((root) => sourcesUnder(root, history))
      .filter((path) => sessionIds.has(history.nameOf(history.parentOf?.(path) ?? path)));
  });
}
