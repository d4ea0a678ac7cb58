import { findConversation } from '../conversations/conversations.ts';
import type { Origin } from '../conversations/origin.ts';
import type { Core } from '../core/core.ts';
import { clonesOf } from '../projects/folders.ts';
import { getProject, type ProjectIdentity } from '../projects/projects.ts';
import type { ToolUse } from '../tool-calls/call.ts';
import { excludesAnything, matchesExclusion, type Whereabouts } from './exclusion.ts';
import { isMarked, wasForgotten } from './marks.ts';
import { hasOffRuns, ranWithCairnOff } from './off-runs.ts';
import { didPauseBegin, wasCapturePaused } from './pauses.ts';
import { pathsListedIn, pathsTouchedBy } from './touched-paths.ts';

export type KeptOutReason = 'forgotten' | 'excluded' | 'switched-off' | 'held' | 'private' | 'paused';

/** Where claude-mem runs its observer, whose conversations hold the text of every project. */
const OBSERVER_FOLDER = /claude-mem[\\/]observer-sessions(?:$|[\\/])/;

/** What is known of something that is about to be stored, or handed out. Only what is given is judged. */
interface Subject {
  /** Its conversation. If that is stored, its project and the folder that it started in count too. */
  sessionId?: string | null;
  projectId?: number;
  /** A project that may not be stored. */
  project?: Partial<ProjectIdentity>;
  folders?: string[];
  /** A tool call, which is judged by the paths that it names. `cwd` is where it ran. */
  call?: { use: ToolUse; cwd: string };
  /** A call's output, which is judged by the paths that it lists. */
  output?: { output: unknown; cwd: string; of?: Pick<ToolUse, 'action' | 'input'> };
  /** When it happened. A conversation, and the `project`, are forgotten up to a time. */
  at?: number;
  /** Ids of its line, turn or subagent, or a memory's uid: see marks.ts. */
  keys?: (string | null | undefined)[];
  turn?: { private: number | boolean; held?: number };
  /** When it was captured on this machine, where capture may have been paused. */
  capturedAt?: number;
  /** The agent's run that it comes from, which the user may have switched off. */
  run?: Origin;
  /** The run goes on until this time. It counts as switched off if capture may have stopped meanwhile. */
  until?: number;
}

/** The one answer to "is this kept out?", for every way in and every way out. */
export function whyKeptOut(core: Core, subject: Subject): KeptOutReason | undefined {
  const { db } = core;
  const { at, keys = [], turn, capturedAt, run } = subject;
  if (run && isSwitchedOff(core, run, subject.until)) return 'switched-off';
  if (at !== undefined && wasForgotten(db, subject, at)) return 'forgotten';
  if (keys.some((key) => key && isMarked(db, key))) return 'forgotten';
  if (subject.folders?.some((folder) => OBSERVER_FOLDER.test(folder))) return 'excluded';
  if (excludesAnything(core) && matchesExclusion(core, placesOf(core, subject))) return 'excluded';
  if (turn?.private) return turn.held ? 'held' : 'private';
  return capturedAt !== undefined && wasCapturePaused(core, capturedAt) ? 'paused' : undefined;
}

export function isKeptOut(core: Core, subject: Subject): boolean {
  return whyKeptOut(core, subject) !== undefined;
}

/** By Disconnect, in the agent's own settings, or with CAIRN_OFF. */
function isSwitchedOff(core: Core, run: Origin, until?: number): boolean {
  const { agent, at = core.clock.now(), switchedOffSince = Infinity } = run;
  if (
    until !== undefined &&
    (until >= switchedOffSince || didPauseBegin(core.db, at, until) || hasOffRuns(core.paths, run.sessionId))
  )
    return true;
  return at >= switchedOffSince || wasCapturePaused(core, at, agent) || ranWithCairnOff(core.paths, run, at);
}

function placesOf({ db, paths }: Core, subject: Subject): Whereabouts {
  const { sessionId, projectId, project, folders = [], call, output } = subject;
  const conversation = sessionId ? findConversation(db, sessionId) : undefined;
  const ids = [...new Set([projectId, conversation?.projectId])].filter((id) => id !== undefined);
  return {
    projects: [project, ...ids.map((id) => getProject(db, id))].filter((one) => one !== undefined),
    paths: [
      // A project is excluded with any one of its clones.
      ...ids.flatMap((id) => clonesOf(db, id)),
      conversation?.folder ?? '',
      ...folders,
      ...(call ? pathsTouchedBy(call.use, call.cwd, paths) : []),
      ...(output ? pathsListedIn(output.output, output.of, output.cwd, paths) : []),
    ],
  };
}
