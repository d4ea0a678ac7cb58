import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import { isFailure } from '../kit/output.ts';
import type { LineFormat } from '../kit/line-format.ts';
import type { Recorder } from '../kit/recorder.ts';
import { resultOf, useOf } from './calls.ts';
import { titleInWorkspace } from './titles.ts';

const id = z.string().min(1).max(512);
const text = z.string().nullish();
const placeSchema = z.object({ cwd: z.string().max(4096).nullish(), branch: z.string().max(512).nullish() });

const SCRIPTED = 'You are running in non-interactive mode';

type Reader = (record: Record<string, unknown>, recorder: Recorder) => void;

/** A reader of one type of event. A subagent's events stand among its parent's. */
function on<Shape extends z.ZodRawShape>(
  shape: Shape,
  read: (data: z.output<z.ZodObject<Shape>>, recorder: Recorder, lineId: string) => void,
): Reader {
  const schema = z.object({ id, agentId: id.nullish(), data: z.object(shape) as z.ZodType });
  return (record, recorder) => {
    const line = parse(schema, record);
    recorder.locate({ timestamp: record.timestamp });
    Object.assign(recorder.context, { subagent: Boolean(line.agentId), agentId: line.agentId ?? undefined });
    read(line.data as z.output<z.ZodObject<Shape>>, recorder, line.id);
  };
}

function moveTo({ cwd, branch }: z.output<typeof placeSchema>, recorder: Recorder): void {
  recorder.locate({ cwd });
  recorder.context.branch = branch ?? undefined;
}

const start = on({ sessionId: id.optional(), context: placeSchema.nullish() }, ({ sessionId, context }, recorder) => {
  recorder.context.sessionId = sessionId ?? recorder.context.sessionId;
  if (context) moveTo(context, recorder);
});

const prompt = on({ content: z.string(), source: text, delivery: text }, (message, recorder, lineId) => {
  const { context } = recorder;
  if (context.subagent) return;
  confirmPrompt(recorder);
  const opener = { id: lineId, text: message.content, parentLine: context.turn ?? 'root' };
  // A skill's text, or word from a background task. Which call started that task is not said.
  if (message.source && message.source !== 'user') recorder.notice({ ...opener, byMachine: true, reportsCall: '' });
  else if (message.delivery === 'steering') recorder.interject(lineId, { text: message.content });
  else recorder.propose(opener);
});

/** It follows the first prompt, and comes again when it changes. Nothing else says that a script ran `copilot -p`. */
const instructions = on({ content: text }, ({ content }, { context }) => {
  if (!context.subagent && content?.startsWith('You are')) context.own = { scripted: content.includes(SCRIPTED) };
});

function confirmPrompt(recorder: Recorder): void {
  if (!recorder.context.subagent)
    recorder.confirm({ untyped: (recorder.context.own as { scripted?: boolean } | undefined)?.scripted });
}

const reply = on(
  { content: text, toolRequests: z.array(z.unknown()).nullish(), phase: text },
  (message, recorder, lineId) => {
    if (!message.content || message.toolRequests?.length || message.phase === 'commentary') return;
    if (!recorder.context.subagent) recorder.reply({ id: lineId, text: message.content, final: true });
  },
);

const use = on({ toolCallId: id, toolName: id, arguments: z.unknown().optional() }, (call, recorder, lineId) =>
  recorder.call(lineId, call.toolCallId, { use: useOf(call.toolName, call.arguments) }),
);

const result = on(
  {
    toolCallId: id,
    success: z.boolean(),
    result: z.object({ content: z.unknown().optional() }).nullish(),
    error: z.object({ message: text, code: text }).nullish(),
    shellExecution: z.object({ exitCode: z.unknown().optional() }).nullish(),
  },
  ({ toolCallId, success, result: shown, error, shellExecution }, recorder, lineId) =>
    recorder.call(lineId, toolCallId, {
      result: {
        ...resultOf(error?.message ?? shown?.content, !success || isFailure(shellExecution?.exitCode)),
        neverRan: error?.code === 'denied' || error?.code === 'rejected',
      },
    }),
);

const cutShort = on({}, (_, recorder) => (recorder.context.subagent ? undefined : recorder.cutShort()));

const READERS = new Map<unknown, Reader>([
  ['session.start', start],
  ['session.resume', start],
  ['session.context_changed', on(placeSchema.shape, moveTo)],
  ['user.message', prompt],
  ['system.message', instructions],
  ['assistant.turn_start', on({}, (_, recorder) => confirmPrompt(recorder))],
  ['assistant.message', reply],
  ['tool.execution_start', use],
  ['tool.execution_complete', result],
  ['subagent.started', on({}, (_, recorder) => recorder.startSubagent())],
  ['subagent.completed', on({}, (_, recorder) => recorder.handBack())],
  ['session.error', cutShort],
  ['abort', cutShort],
  ['session.shutdown', on({}, (_, recorder) => recorder.end())],
]);

/** Every conversation's file has the same name, in a folder that is named by its id. */
export const conversationOf = (path: string): string => basename(dirname(path));

/** Copilot CLI's event logs. A rewind cuts the file, so the next prompt follows the same turn as an earlier one did. */
export const eventsFormat: LineFormat = {
  agent: 'copilot',
  telltale: /"type": ?"(?:session\.(?:start|resume)|(?:user|assistant)\.message|tool\.execution_\w+)"/,
  bulk: /^\{"type":"(?:hook\.|model\.|assistant\.reasoning|session\.compaction)/,
  begin: (path) => ({ sessionId: conversationOf(path) }),
  titleBeside: titleInWorkspace,
  read: (record, recorder) => READERS.get(record.type)?.(record, recorder),
};
