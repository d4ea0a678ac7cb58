import { WHY_STAYING, type ForgetPreview, type Listed } from '../contract/forget.ts';
import type { Args } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { BLANK, plainText, type TextLine } from '../contract/text-lines.ts';
import { count, plural } from '../contract/wording.ts';
import { refOf } from './ids.ts';
import { printLines } from './layout.ts';
import { withLink, type Context } from './link.ts';
import { namedProject, type InProject } from './place.ts';
import { messageLine } from './show.ts';
import { ask as askUser, canAsk, Misuse, print, printJson, say } from './terminal.ts';

export interface ForgetOptions extends InProject {
  conversation?: string;
  dryRun?: true;
  yes?: true;
}

export async function forget(context: Context, ids: string[], options: ForgetOptions): Promise<void> {
  const { dryRun, yes } = options;
  const named = targetOf(ids, options);
  // Erasing takes the store's lock, which is not held while the user thinks.
  const erasesAtOnce = yes && !dryRun;
  const { target, preview } = await withLink(context, erasesAtOnce ? 'import' : 'read', async (link) => {
    const target = { ...named, projectId: await namedProject(link, options) };
    const preview = await link.ask('forget.preview', target);
    if (erasesAtOnce) await link.ask('forget', target);
    return { target, preview };
  });
  const lines = previewLines(preview);
  if (!yes && !dryRun) {
    say(plainText([{ text: 'This will be erased, and not imported again:' }, ...lines, BLANK]));
    if (!canAsk()) throw new Refusal('Nothing was erased. Add --yes to go ahead; it cannot be undone.');
    if ((await askUser('Forget it for good? [y/N] ')) !== 'y') throw new Refusal('Nothing was erased.');
    await withLink(context, 'import', ({ ask }) => ask('forget', { ...target, shown: preview.fingerprint }));
  }
  if (context.json) printJson({ ...preview, forgotten: !dryRun });
  else if (yes || dryRun) printLines([{ text: dryRun ? 'This would be erased:' : 'Forgotten:' }, ...lines]);
  else print('Forgotten.');
}

function targetOf(ids: string[], { conversation, project }: ForgetOptions): Args<'forget.preview'> {
  const refs = ids.map(refOf);
  const numbers = (kind: 'memory' | 'message'): number[] => refs.flatMap((ref) => (ref.kind === kind ? ref.id : []));
  const [sessionId, another] = new Set(
    [conversation ?? [], ...refs.map((ref) => (ref.kind === 'conversation' ? ref.id : []))].flat(),
  );
  if (another !== undefined) throw new Misuse('Forget one conversation at a time. A memory has an id such as 12.');
  const isNamed = refs.length > 0 || sessionId !== undefined;
  if (!isNamed && project === undefined) throw new Misuse('Name what to forget: ids, --conversation or --project.');
  // Elsewhere the option narrows a command, and here it would widen it.
  if (isNamed && project !== undefined)
    throw new Misuse('--project forgets a whole project. Give it alone, or leave it out.');
  return { memoryIds: numbers('memory'), messageIds: numbers('message'), sessionId };
}

function previewLines({ project, conversations, memories, messages, receipts, staying }: ForgetPreview): TextLine[] {
  const remark = (text: string): TextLine[] => [BLANK, { text }];
  return [
    ...(project === null ? [] : remark(`The project ${project}`)),
    ...part(plural(conversations.count, 'conversation'), conversations, ({ sessionId, title }) => ({
      text: `${sessionId} ${title}`,
    })),
    ...part(plural(memories.count, 'memory', 'memories'), memories, ({ id, title, curated }) => ({
      text: `#${id} ${title}`,
      aside: curated ? ' (you wrote, edited or pinned it)' : '',
    })),
    ...part(plural(messages.count, 'message'), messages, (message) => ({ text: messageLine(message) })),
    ...(receipts > 0 ? remark(`A placeholder replaces the text of ${plural(receipts, 'receipt')}.`) : []),
    ...part('Not erased', { count: staying.length, items: staying }, ({ id, title, why }) => ({
      text: `#${id} ${title}`,
      aside: ` (${WHY_STAYING[why]})`,
    })),
  ];
}

function part<Item>(heading: string, listed: Listed<Item>, lineOf: (item: Item) => TextLine): TextLine[] {
  if (listed.count === 0) return [];
  const unlisted = listed.count - listed.items.length;
  const lines = [
    ...listed.items.map(lineOf),
    ...(unlisted > 0 && listed.items.length > 0 ? [{ text: `and ${count(unlisted)} more` }] : []),
  ];
  return [BLANK, { text: heading, tone: 'heading' }, ...lines.map((line) => ({ ...line, text: `  ${line.text}` }))];
}
