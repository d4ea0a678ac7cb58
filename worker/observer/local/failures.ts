import type { ToolCall } from '../../tool-calls/call.ts';
import { isCheck, type Command } from '../../tool-calls/commands.ts';
import { errorOf } from '../../tool-calls/errors.ts';
import { changesOf, type Change } from './changes.ts';

/** A command that failed, and what came of it. */
export interface Failure {
  command: Command;
  error: string;
  /** Absent while it still fails. */
  fix?: {
    worked: Command;
    /** What happened in between. */
    changes: Change[];
    steps: Command[];
  };
}

/** The command ran as it should and found a fault in the code, so another command's success is no way around it. */
const FAULT_IN_CODE = /[Aa]ssert|\b[Ee]xpected\b|\b[1-9]\d* (?:failed|failing)\b|\bFAIL(?:ED)?\b|error TS\d|:\d+:\d+/;
const WRONG_PATH = /no such file or directory|file or directory not found/i;
const CANNOT_RUN = /not found|not recognized|missing script|unknown (?:command|option)|permission denied/i;
/** How many commands later a success may still answer a failure. */
const REACH = 40;
const MAX_FAILURES = 12;

/** Repeated failures of a program count as one, which ends when it works. */
export function failuresOf(commands: Command[], calls: ToolCall[], root: string): Failure[] {
  const failures: Failure[] = [];
  const coveredUntil = new Map<string, number>();
  for (const [position, command] of commands.entries()) {
    if (!command.failed || position < (coveredUntil.get(command.program) ?? 0)) continue;
    if (failures.length === MAX_FAILURES) break;
    const error = errorOf(command.call.output, root);
    const later = commands.slice(position + 1, position + 1 + REACH);
    const fix = fixOf(command, error, later, calls, root);
    if (WRONG_PATH.test(error) && (!fix || fix.worked.program === command.program) && !fix?.steps.length) continue;
    coveredUntil.set(command.program, position + 1 + (fix ? later.indexOf(fix.worked) : REACH));
    failures.push({ command, error, fix });
  }
  return failures;
}

function fixOf(failed: Command, error: string, later: Command[], calls: ToolCall[], root: string): Failure['fix'] {
  const passed = later.filter((command) => !command.failed);
  const inCode = FAULT_IN_CODE.test(error) || FAULT_IN_CODE.test(failed.call.output.slice(-300));
  const candidates = [
    passed.find(({ line }) => line === failed.line),
    passed.findLast(({ program, line }) => program === failed.program && (!inCode || covers(line, failed.line))),
    inCode ? undefined : passed.find((command) => later.indexOf(command) < 3 && standsIn(command, failed, error)),
  ];
  for (const worked of candidates) {
    if (!worked) continue;
    const changes = changesOf(calls.slice(failed.index, worked.index), root);
    if (inCode && changes.length === 0 && worked.line !== failed.line && !worked.line.includes(failed.line)) continue;
    const steps = passed.filter(
      (step) => step.index < worked.index && !isCheck(step) && step.program !== failed.program,
    );
    return { worked, changes, steps };
  }
  return undefined;
}

/** Whether a run takes in what another ran: it names no other target. */
function covers(line: string, other: string): boolean {
  return argumentsOf(line).every((word) => word.includes('=') || other.includes(word));
}

function standsIn(command: Command, failed: Command, error: string): boolean {
  if (command.purpose && failed.purpose) return command.purpose === failed.purpose;
  if (command.purpose === 'install') return false;
  const comesNext = command.index === failed.index + 1 && !command.purpose && !command.program.startsWith('git ');
  if (comesNext) return true;
  const words = argumentsOf(failed.line);
  const shared = argumentsOf(command.line).filter((word) => words.includes(word));
  return shared.some((word) => word !== words[0] && word !== 'run') || (CANNOT_RUN.test(error) && !isCheck(command));
}

function argumentsOf(line: string): string[] {
  return line.split(' ').filter((word) => !word.startsWith('-'));
}
