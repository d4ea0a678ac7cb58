import type { Prompting } from '../../ingest/prompt.ts';
import { stripTags } from '../../text/strip-tags.ts';

const MACHINE_WRITTEN =
  /^\s*(?:<(?:task-notification|command-name|command-message|local-command-|bash-(?:input|stdout|stderr)|ide_|teammate-message)|\[Request interrupted|Caveat: The messages below)/;

/** Tells what a person typed from what Claude Code wrote in the user's role. */
export function promptingOf(text: string, byMachine = false): Prompting {
  const isReport = text.trimStart().startsWith('<task-notification>');
  return {
    text,
    // What it adds before a prompt, such as a reminder, says nothing of who wrote that prompt.
    byMachine: byMachine || MACHINE_WRITTEN.test(stripTags(text).stripped),
    reportsCall: isReport ? (/<tool-use-id>([^<]*)/.exec(text)?.[1] ?? '') : undefined,
  };
}
