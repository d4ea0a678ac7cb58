import { existsSync } from 'node:fs';
import { agentAskedFor, AGENTS, historyFolders } from '../../agents/agents.ts';
import type { Agent } from '../../agents/kit/agent.ts';
import { beganAt } from '../../agents/kit/json-lines.ts';
import { isCompressed } from '../../agents/kit/lines.ts';
import { profilesOf } from '../../agents/kit/profiles.ts';
import { cleaningOf, isCurrent, StepWriter } from '../../agents/kit/steps.ts';
import { isFollowed } from '../../agents/state.ts';
import { findConversation } from '../../conversations/conversations.ts';
import type { Core } from '../../core/core.ts';
import { HISTORY_SCRIPT } from '../../core/install.ts';
import { takeInSlices } from '../../core/slices.ts';
import { streamFrom } from '../../core/thread-stream.ts';
import { startFollowing } from '../../history/choosing.ts';
import { learnPrivateTurns } from '../../history/cursors.ts';
import { sourcesUnder } from '../../history/tree.ts';
import { type Failure, failureOf, type Importer, type ManyRun, type SourceFile } from '../kit/importer.ts';
import { agentOf, type Files, type Opened, type Read, readFiles } from './read-files.ts';

export const historyImporter = {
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
  orderOf: (path, start) => `1 ${agentOf(start, path)?.history?.orderOf(path, start) ?? `0 ${beganAt(path, start)}`}`,
  readAll,
} satisfies Importer;

/** A thread takes about as long to start as this many bytes take to read. */
const WORTH_A_THREAD = 3_000_000;

/** Stores what readFiles gives. Small files share a commit, and a file has ended only once its rows are committed. */
async function readAll(sources: SourceFile[], run: ManyRun): Promise<void> {
  const { core, importId, signal } = run;
  const { db } = core;
  const files: Files = {
    paths: sources.map(({ path }) => path),
    ownFolders: Object.fromEntries(AGENTS.map((agent) => [agent.name, historyFolders(core, agent)])),
    now: core.clock.now(),
    cleaning: cleaningOf(core),
  };
  let [closed, ended, reported] = [0, 0, 0];
  let writer: StepWriter | undefined;
  const end = (failure?: Failure): void => {
    ended++;
    run.ended(failure);
  };

  const take = (read: Read): Errand | void => {
    if (read.kind === 'opened') {
      const path = files.paths[closed] ?? '';
      const agent = agentAskedFor(read.agent);
      writer = new StepWriter(core, { importId, path, format: agent.history?.lineFormat });
      reported = 0;
      return errandFor(run, agent, path, read);
    } else if (read.kind === 'reached') {
      const bytes = read.position.offset - reported;
      reported += bytes;
      db.afterCommit(() => run.progress({ bytes }));
    } else if (read.kind === 'closed') {
      closed++;
      db.afterCommit(() => end(read.failure));
    } else writer?.write(read);
  };

  const isLarge = sources.reduce((sum, { bytes }) => sum + bytes, 0) >= WORTH_A_THREAD;
  const goesOn = (): boolean => !signal.aborted && isCurrent(core, files.cleaning);
  for await (const reads of isLarge ? streamFrom<Read>(HISTORY_SCRIPT, files) : readFiles(files)) {
    try {
      if (!(await takeInSlices(db, reads.values(), take, goesOn))) return;
    } catch (error) {
      if (db.storageFault(error) || closed === sources.length) throw error;
      // The files that shared a slice with the one at fault were rolled back with it.
      await readAll(sources.slice(ended, closed), { ...run, ended: end });
      if (ended === closed && !signal.aborted) end(failureOf(error));
      return;
    }
  }
}

type Errand = () => Promise<void>;

/** What must be done, outside a transaction, before a file's steps are stored. */
function errandFor(
  { core, importId, signal }: ManyRun,
  agent: Agent,
  path: string,
  { isOwn, parent }: Opened,
): Errand | undefined {
  const { history } = agent;
  if (!history) return undefined;
  // A subagent's file may be imported without its parent's, which alone says whether its turn was private.
  const lacksParent = parent && !findConversation(core.db, history.nameOf(parent)) && existsSync(parent);
  if (history.lineFormat && !lacksParent && (!isOwn || isFollowed(core, agent))) return undefined;
  return async () => {
    if (isOwn) await startFollowing(core, agent);
    if (lacksParent) await learnPrivateTurns(core, history, parent, signal);
    if (!history.lineFormat) await history.read(core, path, { importId, signal, mayGrow: isOwn, onSlice() {} });
  };
}

/** Where an agent keeps other things among its history, such as credentials, only the sources are named. */
function usualPathsOf(core: Core, agent: Agent): string[] {
  const { history } = agent;
  const archives = profilesOf(core, agent.name).flatMap((profile) => history?.archives?.(profile) ?? []);
  if (!history?.mayHoldHistory) return [...historyFolders(core, agent), ...archives];
  return [...historyFolders(core, agent).flatMap((root) => sourcesUnder(root, history)), ...archives];
}
