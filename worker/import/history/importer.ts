import { existsSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { AGENTS, historyFolders } from '../../agents/agents.ts';
import type { Agent } from '../../agents/kit/agent.ts';
import { beganAt } from '../../agents/kit/json-lines.ts';
import { isCompressed, plainStart } from '../../agents/kit/lines.ts';
import { profilesOf } from '../../agents/kit/profiles.ts';
import { Refusal } from '../../contract/rpc.ts';
import { findConversation } from '../../conversations/conversations.ts';
import { Core } from '../../core/core.ts';
import { START_BYTES } from '../../core/files.ts';
import { startFollowing } from '../../history/choosing.ts';
import { learnPrivateTurns } from '../../history/cursors.ts';
import { sourcesUnder } from '../../history/tree.ts';
import type { Importer } from '../kit/importer.ts';

export const historyImporter: Importer = {
  format: 'transcript',
  usualPaths: (core) => AGENTS.flatMap((agent) => usualPathsOf(core, agent)),
  recognises(start, path) {
    const named = AGENTS.some(({ history }) => history?.sourceOf(path) === path);
    const opening = start.toString('utf8', 0, 256).trimStart();
    // Agents leave empty files behind. And a note may quote a transcript, but does not start with one.
    if (isCompressed(path) || (!opening && start.length < 256)) return named;
    if (named || opening.startsWith('{')) return agentOf(start, path) !== undefined;
    // A database may hold transcript lines too. An agent's own is known from its first byte.
    return AGENTS.some(({ history }) => history?.recognisesAt(start, path) === 0);
  },
  // Before claude-mem's database, since history says where a project is and that does not.
  orderOf: (path, start) => `1 ${agentOf(start, path)?.history?.orderOf(path) ?? `0 ${beganAt(path)}`}`,

  async read(path, run) {
    const { core, importId, signal } = run;
    const start = await plainStart({ path, size: statSync(path).size }, START_BYTES);
    if (!start.toString().trim()) return;
    const agent = agentOf(start, path);
    const history = agent?.history;
    if (!history) throw new Refusal('It is not the history of an agent that Cairn knows.');
    const isOwn = historyFolders(core, agent).some((folder) => path.startsWith(folder + sep));
    if (isOwn) await startFollowing(core, agent);
    // A subagent's file may be imported without its parent's, which alone says whether its turn was private.
    const parent = history.parentOf?.(path);
    if (parent && !findConversation(core.db, history.nameOf(parent)) && existsSync(parent))
      await learnPrivateTurns(core, history, parent, signal);
    let reported = 0;
    await history.read(core, path, {
      importId,
      signal,
      // The agent may be in the middle of a turn, and may even be the one who asked for this import.
      mayGrow: isOwn,
      onSlice({ bytes }) {
        run.progress({ bytes: bytes - reported });
        reported = bytes;
      },
    });
  },
};

/** Where an agent keeps other things among its history, such as credentials, only the sources are named. */
function usualPathsOf(core: Core, agent: Agent): string[] {
  const { history } = agent;
  const archives = profilesOf(core, agent.name).flatMap((profile) => history?.archives?.(profile) ?? []);
  if (!history?.mayHoldHistory) return [...historyFolders(core, agent), ...archives];
  return historyFolders(core, agent).flatMap((root) => sourcesUnder(root, history));
}

function agentOf(start: Buffer, path: string): Agent | undefined {
  const places = AGENTS.map(({ history }) => history?.recognisesAt(start, path) ?? Infinity);
  return places.some(Number.isFinite) ? AGENTS[places.indexOf(Math.min(...places))] : undefined;
}
