import { commandsOf, isCheck } from '../../tool-calls/commands.ts';
import { errorOf } from '../../tool-calls/errors.ts';
import { commitLine, failingLine, passedLine } from '../../tool-calls/facts.ts';
import { branchWorkedOn, type Commit, commitsOf, movesOf, staysIn } from '../../tool-calls/git.ts';
import type { TurnMaterial } from '../task/types.ts';
import { changesOf } from './changes.ts';
import { mendsOf } from './mends.ts';
import { quoted } from './prose.ts';

/** What a turn's calls show for certain. Every summary carries it, whichever observer writes the rest. */
export interface Deeds {
  files: string[];
  /** Its commits, the checks that passed, and what mended an error. */
  facts: string[];
  commits: Commit[];
  /** The checks that failed when they were last run. */
  failing: string[];
  branch: string | undefined;
  moves: { from: string; to: string }[];
}

const MOST = { files: 50, commits: 5, passed: 8, failing: 3 };

export function deedsOf({ root, calls, earlierCalls }: TurnMaterial): Deeds {
  const all = [...earlierCalls, ...calls];
  const commands = commandsOf(all, root);
  const own = commands.filter(({ index }) => index >= earlierCalls.length);
  const here = own.filter((command) => staysIn(root, command));
  const commits = commitsOf(here).slice(-MOST.commits);
  const moves = movesOf(own, root);
  const lastRuns = [
    ...new Map(own.flatMap((command) => command.parts.filter(isCheck).map((part) => [part, command] as const))),
  ];
  const passed = lastRuns.flatMap(([part, { failed }]) => (failed ? [] : part)).slice(-MOST.passed);
  // A failure is over once a later run of any check has passed: a narrow run is often followed by the whole.
  const lastPass = Math.max(-1, ...lastRuns.map(([, { failed, index }]) => (failed ? -1 : index)));
  const failing = new Set(
    lastRuns.flatMap(([, command]) => (command.failed && command.index > lastPass ? command : [])),
  );
  return {
    files: [...new Set([...changesOf(calls, root).map(({ path }) => path), ...moves.map(({ to }) => to)])].slice(
      0,
      MOST.files,
    ),
    facts: [
      ...commits.map(commitLine),
      passedLine(passed),
      ...mendsOf(commands, all, root, earlierCalls.length),
    ].filter(Boolean),
    commits,
    failing: [...failing]
      .slice(-MOST.failing)
      .map(({ line, call }) => failingLine(quoted(line), errorOf(call.output, root))),
    branch: branchWorkedOn(here),
    moves,
  };
}
