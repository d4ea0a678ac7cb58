import type { Prompting } from '../../ingest/prompt.ts';
import { stripTags } from '../../text/strip-tags.ts';

const MACHINE_WRITTEN =
  /^\s*(?:<(?:task-notification|command-name|command-message|local-command-|bash-(?:input|stdout|stderr)|ide_|teammate-message)|\[Request interrupted|Caveat: The messages below)/;

/** Another conversation, a chat channel or a schedule, each in an element of its own. */
const RELAYED = /^\s*<(?:[\w-]+-(?:message|notification|task|event)|channel)[\s>]/;
/** What a subagent says in a task's notification. */
const REPORT = /<result>([^]*?)(?:<\/result>\n?<(?:usage|\/task-notification|worktree)|$)/;
/** How claude-mem opens its observer's conversations. */
const OBSERVER = /^\s*(?:(?:You are a Claude-Mem|Hello memory agent)[^]*)?<observed_from_primary_session>/;
/** How Claude Code was started by `claude -p`, by a program through the SDK, or by a workflow. */
const SCRIPTED = /^sdk-|github-action/;

/** Tells what a person typed from what Claude Code wrote in the user's role, and from what a script or an agent sent. */
export function promptingOf(text: string, byMachine = false, entrypoint = ''): Prompting {
  const { stripped } = stripTags(text);
  const isReport = text.trimStart().startsWith('<task-notification>');
  return {
    text,
    // What it adds before a prompt, such as a reminder, says nothing of who wrote that prompt.
    byMachine: byMachine || MACHINE_WRITTEN.test(stripped),
    byObserver: OBSERVER.test(text),
    untyped: SCRIPTED.test(entrypoint) || RELAYED.test(stripped),
    reportsCall: isReport ? (/<tool-use-id>([^<]*)/.exec(text)?.[1] ?? '') : undefined,
    report: isReport ? REPORT.exec(text)?.[1] : undefined,
  };
}
