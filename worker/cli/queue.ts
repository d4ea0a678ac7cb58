// `cairn failed`, `retry`, `dismiss`, `pause` and `resume`.
import { Refusal } from '../contract/rpc.ts';
import { localTime, plural } from '../contract/wording.ts';
import { oneLine } from '../text/text.ts';
import { heldHint } from './held.ts';
import { printTable } from './layout.ts';
import { withLink, type Context, type Link } from './link.ts';
import { namedProject, type InProject } from './place.ts';
import { eachOf, Misuse, print, printJson, say } from './terminal.ts';

export interface FailedOptions extends InProject {
  limit: number;
}

export async function failed(context: Context, options: FailedOptions): Promise<void> {
  const { reasons, jobs, more, heldTurns } = await withLink(context, 'read', async (link) => {
    const projectId = await namedProject(link, options);
    const { items } = await link.ask('jobs.list', { projectId, status: 'failed', limit: options.limit });
    const reasons = await link.ask('jobs.failures', { projectId });
    const more =
      reasons.reduce((sum, { messages }) => sum + messages, 0) > items.flatMap(({ messages }) => messages).length;
    return { reasons, jobs: items, more, heldTurns: (await link.ask('status', {})).heldTurns };
  });
  if (context.json) return printJson({ reasons, jobs, more });
  if (heldTurns > 0) say(heldHint(heldTurns));
  if (jobs.length === 0) return say('Nothing has failed.');
  printTable(
    ['JOB', 'MESSAGES', 'CONVERSATION', 'REASON'],
    jobs.map(({ id, messages, conversation, failedReason }) => [
      String(id),
      `e${messages[0]?.id}${messages.length > 1 ? ` +${messages.length - 1}` : ''}`,
      oneLine(conversation, 30),
      failedReason ?? '',
    ]),
  );
  if (!process.stdout.isTTY) return;
  // The table cuts a long reason.
  say('');
  for (const { reason, messages } of reasons) say(`${plural(messages, 'message')}: ${oneLine(reason, 1000)}`);
  say(
    `\n${reasons.some(({ retryable }) => retryable) ? '`cairn retry` queues them again. ' : ''}\`cairn dismiss\` gives up on them.`,
  );
}

export async function retry(context: Context, jobs: number[], options: InProject): Promise<void> {
  const { retried, port, paused } = await withLink(context, 'read', async (link) => {
    const retried = await changeFailed(link, 'jobs.retry', jobs, options);
    const { port, paused } = await link.ask('status', {});
    await link.ask('queue.probe', {});
    return { retried, port, paused };
  });
  if (context.json) return printJson({ retried });
  print(`Queued ${plural(retried, 'job')} again.`);
  if (retried > 0 && port === null)
    say('Cairn is not running. They run once you open the app, or start `cairn serve`.');
  if (paused)
    say(
      `The paused queue is tried now, and not only at ${localTime(paused.retryAt)}. \`cairn status\` shows how it went.`,
    );
}

export async function dismiss(context: Context, jobs: number[], options: InProject & { all?: true }): Promise<void> {
  if (jobs.length === 0 && !options.all) throw new Misuse('Name the jobs that `cairn failed` lists, or add --all.');
  const dismissed = await withLink(context, 'read', (link) => changeFailed(link, 'jobs.dismiss', jobs, options));
  if (context.json) printJson({ dismissed });
  else print(`Dismissed ${plural(dismissed, 'job')}.`);
}

/** No jobs means all that failed. Gives how many were changed. */
async function changeFailed(
  link: Link,
  request: 'jobs.retry' | 'jobs.dismiss',
  jobs: number[],
  options: InProject,
): Promise<number> {
  const projectId = await namedProject(link, options);
  if (jobs.length === 0) return link.ask(request, { projectId });
  const changed = await eachOf([...new Set(jobs)], async (jobId) => {
    if ((await link.ask(request, { projectId, jobId })) > 0) return jobId;
    const unreadable = request === 'jobs.retry' ? ', or is a line that cannot be read' : '';
    throw new Refusal(`Job ${jobId} has not failed${unreadable}. \`cairn failed\` lists the jobs.`);
  });
  return changed.length;
}

export async function setPaused(context: Context, paused: boolean): Promise<void> {
  await withLink(context, 'read', ({ ask }) => ask('capture.pause', { paused }));
  if (context.json) printJson({ capturePaused: paused });
  else if (paused) print('Capture is paused. Nothing that agents do is stored until `cairn resume`; recall goes on.');
  else print('Capture is on.');
}
