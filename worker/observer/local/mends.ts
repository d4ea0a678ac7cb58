import { listOf } from '../../text/text.ts';
import type { ToolCall } from '../../tool-calls/call.ts';
import { type Command, isCheck, skipsCheck } from '../../tool-calls/commands.ts';
import { errorOf, signatureOf } from '../../tool-calls/errors.ts';
import { mendLine } from '../../tool-calls/facts.ts';
import { type Change, changesOf, netLines } from './changes.ts';
import { quoted } from './prose.ts';

/** The same command failing and then passing, with what changed between. */
interface Mend {
  failed: Command;
  error: string;
  changes: Change[];
  steps: string[];
}

const MOST = 4;
/** With more than this between the two runs, nothing says which part mended it. */
const BETWEEN = { files: 6, steps: 3 };

/** One sentence for each mend whose passing run is among the calls from `firstOwn` on. */
export function mendsOf(commands: Command[], calls: ToolCall[], root: string, firstOwn: number): string[] {
  const failing = new Map<string, Command[]>();
  const mends: Mend[] = [];
  for (const command of commands) {
    const failures = failing.get(command.line) ?? [];
    if (command.failed) failing.set(command.line, [...failures.slice(-MOST), command]);
    else failing.delete(command.line);
    if (command.failed || command.index < firstOwn || skipsCheck(command.line)) continue;
    // An error that came again outlasted what was tried before, so each counts from its last run.
    const byError = new Map(failures.map((failed) => [errorOf(failed.call.output, root), failed]));
    for (const [error, failed] of byError) {
      if (signatureOf(error, failed.line).length === 0 || command.call.output.includes(error)) continue;
      const steps = commands
        .filter(({ index, failed: stepFailed }) => index > failed.index && index < command.index && !stepFailed)
        .flatMap(({ parts }) =>
          parts.filter((part) => !isCheck(part) || /\b(?:build|fmt|format|make|fix)\b/.test(part)),
        );
      mends.push({
        failed,
        error,
        steps: [...new Set(steps)],
        changes: changesOf(calls.slice(failed.index, command.index), root),
      });
    }
  }
  return mends.filter(teaches).slice(-MOST).map(sentenceOf);
}

/** A plain retry teaches nothing, and switching a check off teaches the wrong thing. */
function teaches({ changes, steps }: Mend): boolean {
  const bounded = changes.length <= BETWEEN.files && steps.length <= BETWEEN.steps;
  return (
    changes.length + steps.length > 0 && bounded && ![...steps, ...changes.map(({ path }) => path)].some(skipsCheck)
  );
}

function sentenceOf({ failed, error, changes, steps }: Mend): string {
  const [only, another] = changes;
  const added = only && !another ? netLines(only).added : [];
  const shown = added.length > 0 && added.length <= 2 ? ` (now ${added.map((line) => quoted(line)).join(' ')})` : '';
  const between = [
    ...(only
      ? [
          `changing ${listOf(
            changes.map(({ path }) => path),
            3,
          )}${shown}`,
        ]
      : []),
    ...steps.map((step) => `running ${quoted(step)}`),
  ];
  return mendLine(quoted(failed.line), error, between);
}
