import type { ConversationDetail, Evidence, Message, MessageDetail, Turn } from '../contract/activity.ts';
import type { MemoryBrief, MemoryDetail } from '../contract/memory.ts';
import type { Result } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { isGuess, isRule } from '../contract/standing.ts';
import { flat } from '../contract/text-lines.ts';
import { localTime, plural } from '../contract/wording.ts';
import { oneLine, trim } from '../text/text.ts';
import { refOf, requireMemory, type Ref } from './ids.ts';
import { printAbout, printBlock, printHeading } from './layout.ts';
import { withLink, type Context, type Link } from './link.ts';
import { SECTIONS } from './memory-form.ts';
import { eachOf, print, printJson } from './terminal.ts';

type Shown = MemoryDetail | MessageDetail | (ConversationDetail & { turns: Turn[] });

/** Characters of each prompt, reply, diff and error under a memory, unless all is asked for. */
const QUOTED = 600;

export async function show(context: Context, ids: string[], { full }: { full?: true }): Promise<void> {
  const shown = await withLink(context, 'read', (link) => eachOf(ids, (id) => lookUp(link, refOf(id))));
  if (context.json) return printJson(shown);
  for (const [index, thing] of shown.entries()) {
    if (index > 0) print('\n');
    if ('turns' in thing) printConversation(thing);
    else if ('narrative' in thing) printMemory(thing, full);
    else printMessage(thing);
  }
}

async function lookUp(link: Link, ref: Ref): Promise<Shown> {
  const { ask } = link;
  if (ref.kind === 'conversation') {
    const conversation = await ask('conversations.get', { sessionId: ref.id });
    if (!conversation)
      throw new Refusal(
        `Nothing has the id ${ref.id}. Give one as \`cairn search\` prints it: 12, e345 or a conversation's.`,
      );
    const turns: Turn[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page: Result<'conversations.turns'> = await ask('conversations.turns', { sessionId: ref.id, cursor });
      turns.push(...page.items);
      cursor = page.next;
    }
    return { ...conversation, turns };
  }
  if (ref.kind === 'memory') return requireMemory(link, ref.id);
  const message = await ask('messages.get', { id: ref.id });
  if (!message) throw new Refusal(`There is no message e${ref.id}. \`cairn search\` shows the ids.`);
  return message;
}

function printMemory(memory: MemoryDetail, full = false): void {
  const { id, kind, type, project, at, branch, author, sections, freshness, replacement, evidence } = memory;
  print({ text: flat(memory.title), style: 'bold' });
  printAbout([
    `${isRule(memory) ? 'rule' : (type ?? kind)} #${id}`,
    memory.everywhere ? 'every project' : project,
    branch,
    localTime(at),
    memory.sharedBy ? `shared by ${memory.sharedBy}` : `by ${author}`,
    memory.edited && 'edited',
    memory.pinned && 'pinned',
  ]);
  const warnings = [
    !memory.current && `Retired: it is not recalled. \`cairn restore ${id}\` brings it back.`,
    replacement && `Replaced by #${replacement.id}: ${replacement.title}`,
    memory.current && memory.withdrawn && 'The file that it came from no longer says this. Edit or retire it.',
    isGuess(memory) && 'A guess: it is not recalled until you edit or pin it.',
    freshness.unmergedBranch && `From the unmerged branch ${freshness.unmergedBranch}.`,
    freshness.changed.length > 0 && `Changed since: ${freshness.changed.join(', ')}`,
    freshness.gone.length > 0 && `Gone since: ${freshness.gone.join(', ')}`,
  ];
  for (const text of warnings) if (text) print({ text: flat(text), style: 'yellow' });
  print();
  printBlock(memory.narrative);
  printPart('In your words', memory.quote === memory.narrative ? '' : memory.quote);
  for (const [key, name] of Object.entries(SECTIONS)) printPart(name, sections?.[key as keyof typeof SECTIONS]);
  printPart('Facts', listed(memory.facts.map((fact) => `- ${fact}`)));
  printPart('Files', listed(memory.files));
  printPart('Concepts', memory.concepts.join(', '));
  printPart('Replaces', listed(memory.supersedes.map(memoryLine)));
  printPart('From', listed(memory.sources.map(({ sessionId, title }) => `${sessionId}  ${title}`)));
  if (evidence.length > 0) printHeading('Evidence');
  for (const item of evidence) {
    print('  ', { text: messageLine(item), style: 'dim' });
    const isTelling = item.action === null || item.isError || item.diff !== null;
    if (full || isTelling)
      printBlock(full ? bodyOf(item) : trim((!item.isError && item.diff) || textOf(item), QUOTED), '    ');
  }
}

function printMessage(message: MessageDetail): void {
  print({ text: messageLine(message), style: 'bold' });
  printAbout([localTime(message.at), message.sessionId, message.status]);
  if (message.failedReason) print({ text: flat(message.failedReason), style: 'red' });
  print();
  printBlock(bodyOf(message));
  printPart('Memories', listed(message.memories.map(memoryLine)));
}

function printConversation(conversation: ConversationDetail & { turns: Turn[] }): void {
  const { title, sessionId, agentTitle, project, turns, resumeCommand } = conversation;
  print({ text: flat(title) || 'Untitled conversation', style: 'bold' });
  printAbout([sessionId, agentTitle, project, plural(turns.length, 'turn')]);
  for (const { startedAt, calls, prompts, memories } of turns) {
    printHeading(`${localTime(startedAt)} · ${plural(calls, 'call')}`);
    for (const prompt of prompts) print(`  e${prompt.id} “${oneLine(textOf(prompt), QUOTED / 2)}”`);
    for (const memory of memories) print(`  ${memoryLine(memory)}`);
  }
  printPart('To resume it', resumeCommand);
}

function printPart(name: string, text: string | null | undefined): void {
  if (!text) return;
  printHeading(name);
  printBlock(text);
}

function listed(items: string[]): string {
  return items.map(flat).join('\n');
}

function memoryLine({ id, title, current }: MemoryBrief): string {
  return flat(`#${id} ${title}${current ? '' : ' (retired)'}`);
}

export function messageLine({
  id,
  kind,
  tool,
  label,
  isError,
}: Pick<Message, 'id' | 'kind' | 'tool' | 'label'> & Partial<Message>): string {
  return `e${id} ${tool ?? (kind === 'turn_end' ? 'reply' : kind)}${isError ? ', failed' : ''}: ${oneLine(label, 100)}`;
}

function textOf({ text }: Evidence): string {
  return text ?? '(No text is stored.)';
}

function bodyOf(evidence: Evidence): string {
  return [evidence.diff ?? evidence.input, evidence.input ? evidence.text : textOf(evidence)]
    .filter(Boolean)
    .join('\n\n');
}
