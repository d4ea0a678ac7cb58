// The everyday commands as one CommonJS file, for when Cairn is running. As ES modules they take half as long again.
// The build leaves the worker and the other commands out of it.
import { runCli } from '../worker/cli/program.ts';

/** If Cairn has quit meanwhile, the store must be opened, and `launch` starts the command again. */
export function runOverPort(args: string[], launch: () => void): void {
  void runCli(args, () => new Promise(launch));
}
