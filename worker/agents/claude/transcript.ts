import { decodeXML } from 'entities';
import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import { field, isRecord } from '../../text/json.ts';
import type { LineFormat } from '../kit/line-format.ts';
import type { Recorder } from '../kit/recorder.ts';
import { claudeResult, claudeUse } from './calls.ts';
import { promptingOf } from './prompts.ts';
import { mayHaveBeenOff, switchedOffSince } from './switched-off.ts';

const id = z.string().max(512).nullish();
const flag = z.boolean().nullish();

const blockSchema = z
  .object({
    type: z.string(),
    text: z.string().nullish(),
    id,
    name: id,
    input: z.unknown().optional(),
    tool_use_id: id,
    content: z.unknown().optional(),
    is_error: flag,
  })
  .refine((block) => block.type !== 'tool_use' || (block.id && block.name), 'a tool call needs an id and a name')
  .refine((block) => block.type !== 'tool_result' || block.tool_use_id, 'a tool result needs a tool_use_id');
const contentSchema = z.preprocess(
  (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
  z.array(blockSchema),
);
const lineSchema = z.object({
  uuid: id,
  sessionId: id,
  timestamp: z.unknown().optional(),
  cwd: z.string().max(4096).nullish(),
  gitBranch: id,
  isSidechain: flag,
  agentId: id,
  parentUuid: id,
  entrypoint: id,
});
const userSchema = lineSchema.extend({
  message: z.object({ content: contentSchema }),
  promptId: id,
  turnPromptId: id,
  isMeta: flag,
  promptSource: z.unknown().optional(),
  isCompactSummary: flag,
  toolUseResult: z.unknown().optional(),
});
const assistantSchema = lineSchema.extend({
  message: z.object({ content: contentSchema, stop_reason: id, model: id }),
  isApiErrorMessage: flag,
});
const queuedSchema = lineSchema.extend({ attachment: z.object({ prompt: contentSchema }) });

/** Nearly every line goes through one of these two, so they are compiled, once there is a line to read. */
let compiled: { user: typeof userSchema; assistant: typeof assistantSchema } | undefined;

type Block = z.output<typeof blockSchema>;

const FINAL_STOPS = new Set(['end_turn', 'stop_sequence', 'refusal']);

/** Claude Code's transcripts, from version 1.0 on. */
export const transcriptFormat: LineFormat = {
  agent: 'claude',
  switchedOffSince,
  mayHaveBeenOff,
  telltale:
    /"(?:parentUuid|leafUuid|isSidechain)":|"type": ?"(?:user|assistant|file-history-snapshot)"|^\{"type": ?"[\w-]+".*"sessionId":/,
  bulk: /^\{(?:"\w+":(?:"[^"\\]*"|null|true|false),)*?(?:"type":"(?:api-request|progress|file-history)|"attachment":\{"type":"(?!queued_command))/,

  read(record, recorder, lineKey) {
    /** Takes the line's time and place, and gives its id. */
    const enter = (line: z.output<typeof lineSchema>): string => {
      const { context } = recorder;
      recorder.locate(line);
      context.sessionId = line.sessionId || context.sessionId;
      context.branch = line.gitBranch || undefined;
      context.subagent = Boolean(line.isSidechain);
      context.agentId = line.agentId || undefined;
      return (context.lastLine = line.uuid || lineKey());
    };

    compiled ??= { user: z.compile(userSchema), assistant: z.compile(assistantSchema) };
    if (record.type === 'user') {
      const line = parse(compiled.user, record);
      readUser(line, enter(line), recorder);
    } else if (record.type === 'assistant') {
      const line = parse(compiled.assistant, record);
      readAssistant(line, enter(line), recorder);
    } else if (
      record.type === 'attachment' &&
      isRecord(record.attachment) &&
      record.attachment.type === 'queued_command'
    ) {
      const line = parse(queuedSchema, record);
      const lineId = enter(line);
      if (!line.isSidechain)
        recorder.interject(lineId, promptingOf(typedText(line.attachment.prompt), false, line.entrypoint ?? ''));
    } else if (record.type === 'system' && !record.isSidechain) {
      readSystem(record, recorder);
    } else readTitle(record, recorder);
  },
};

function readUser(line: z.output<typeof userSchema>, lineId: string, recorder: Recorder): void {
  const blocks = line.message.content;
  if (blocks.some(({ type }) => type === 'tool_result')) {
    for (const [index, block] of blocks.entries()) {
      if (block.type !== 'tool_result' || !block.tool_use_id) continue;
      const response = responseOf(block, blocks.length === 1 ? line.toolUseResult : undefined);
      recorder.call(blockId(lineId, index), block.tool_use_id, {
        result: claudeResult(response, Boolean(block.is_error)),
      });
    }
    return;
  }

  // A fork overwrites `promptId` in the history that it copies.
  const promptId = line.turnPromptId || line.promptId || undefined;
  // The brief of a skill that runs as a subagent is a meta line, and so is a scheduled prompt.
  const starts = line.isSidechain ? !line.parentUuid : line.turnPromptId;
  if (line.isCompactSummary || (line.isMeta && !starts)) return;
  const text = line.isMeta ? '' : typedText(blocks);
  const opener = {
    id: lineId,
    ...promptingOf(text, line.promptSource === 'system', line.entrypoint ?? ''),
    parentLine: parentOf(line, recorder),
    promptId,
    copied: promptId !== (line.promptId || promptId),
  };
  if (line.isSidechain) recorder.delegate(promptId);
  else if (text.startsWith('[Request interrupted')) recorder.cutShort();
  else if (text.startsWith('<bash-input>')) {
    // A command that the user runs with `!` is a turn of its own, which the agent may go on to answer.
    const input = { command: between(text, '<bash-input>', '</bash-input>'), by_user: true };
    recorder.notice(opener);
    recorder.call(`${lineId}:use`, lineId, { use: claudeUse('Bash', input) });
  } else if (text.startsWith('<bash-stdout>') && line.parentUuid) {
    const output = decodeXML(text.replace(/<\/?bash-std(?:out|err)>/g, '\n').trim());
    recorder.call(`${lineId}:result`, line.parentUuid, { result: claudeResult(output, false) });
  } else if (line.isMeta || opener.byMachine) recorder.notice(opener);
  else recorder.prompt(opener);
}

/** A prompt with no parent starts the conversation anew, unless the file gives no line a parent. */
function parentOf({ parentUuid }: z.output<typeof userSchema>, { context }: Recorder): string | undefined {
  return parentUuid === null && (!context.turn || context.own) ? 'root' : (parentUuid ?? undefined);
}

function readAssistant(line: z.output<typeof assistantSchema>, lineId: string, recorder: Recorder): void {
  const { content, stop_reason: stop, model } = line.message;
  if (line.parentUuid) recorder.context.own ??= { linesHaveParents: true };
  if (line.isApiErrorMessage && !line.isSidechain) return recorder.cutShort();
  // Claude Code writes a reply of its own to close a conversation that it resumes.
  if (model === '<synthetic>') return;

  const text = content.flatMap((block) => (block.type === 'text' ? (block.text ?? []) : [])).join('\n');
  if (text) {
    const final = FINAL_STOPS.has(stop ?? '');
    if (!line.isSidechain) recorder.reply({ id: lineId, text, final });
    else if (final) recorder.handBack();
  }
  for (const [index, { type, id: toolUseId, name: tool, input }] of content.entries())
    if (type === 'tool_use' && toolUseId && tool)
      recorder.call(blockId(lineId, index), toolUseId, { use: claudeUse(tool, input) });
}

function readSystem(line: Record<string, unknown>, recorder: Recorder): void {
  if (line.subtype === 'stop_hook_summary') recorder.end();
  // A skill that runs as a subagent answers its prompt with a command's output.
  if (line.subtype === 'local_command' && line.parentUuid && line.parentUuid === recorder.context.turn) {
    const text = between(field(line, 'content'), '<local-command-stdout>', '</local-command-stdout>');
    recorder.locate({ timestamp: line.timestamp });
    recorder.reply({ id: `${field(line, 'parentUuid')}:output`, text, final: true });
  }
}

function readTitle(line: Record<string, unknown>, { context, titles }: Recorder): void {
  // Older versions write a summary of any conversation into whichever file is open.
  if (line.type === 'summary') titles.nameUpTo(field(line, 'leafUuid'), field(line, 'summary'));
  else if (context.turn && line.sessionId && line.sessionId !== context.sessionId) return;
  else if (line.type === 'ai-title') titles.name({ text: field(line, 'aiTitle'), chosen: false });
  else if (line.type === 'custom-title') titles.name({ text: field(line, 'customTitle'), chosen: true });
}

function blockId(lineId: string, index: number): string {
  return index === 0 ? lineId : `${lineId}:${index}`;
}

/** What the model was shown, unless that is a preview of a large output or an edited file's text. */
function responseOf({ content }: Block, structured: unknown): unknown {
  const preview = typeof content === 'string' && content.startsWith('<persisted-output>');
  return isRecord(structured) && (preview || 'structuredPatch' in structured) ? structured : content;
}

/** The prompt as the hook has it: without what an IDE adds, and with a slash command as it was typed. */
function typedText(blocks: Block[]): string {
  const text = blocks.flatMap((block) => (block.text && !block.text.startsWith('<ide_') ? block.text : [])).join('\n');
  // A command that goes to the model starts with its message. One that runs locally starts with its name.
  const name = text.startsWith('<command-message>') && between(text, '<command-name>', '</command-name>');
  return name ? `/${name.replace(/^\//, '')} ${between(text, '<command-args>', '</command-args>')}`.trim() : text;
}

function between(text: string, open: string, close: string): string {
  const start = text.indexOf(open);
  return start === -1 ? '' : text.slice(start + open.length, text.lastIndexOf(close));
}
