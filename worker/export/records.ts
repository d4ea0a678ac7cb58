import * as z from 'zod';
import { ACTIONS } from '../contract/activity.ts';
import { MEMORY_KINDS, MEMORY_TYPES, sectionsSchema } from '../contract/memory.ts';
import { OBSERVER_KINDS } from '../contract/settings.ts';
import { sharedSchema } from '../memory/from-files.ts';

/** Raise it when an older Cairn would misread a file. A new optional field needs no new format. */
export const FORMAT = 2;

/** Names a record for the later records of the same file. */
const id = z.int().min(1);
const at = z.int().min(0).max(8.64e15);
const key = z.string().min(1).max(8192);
const text = z.string();
const edit = z.string().regex(/^[0-9a-z]{1,11}-[\w-]{1,64}$/);
const tokens = z.int().min(0).nullable();

/** Read on its own, since a newer format may have changed everything else. */
export const headerSchema = z.object({ record: z.literal('cairn-export'), format: z.int().min(1) });

const messageKey = z.object({
  kind: z.enum(['prompt', 'tool_use', 'tool_result', 'turn_end', 'note', 'unreadable']),
  key: z.string().max(8192),
  line: key.nullable(),
});

const message = messageKey.extend({
  id,
  byHook: z.boolean(),
  tool: text.nullable(),
  label: text,
  /** These four are absent in format 1. */
  action: z.enum(ACTIONS).nullish(),
  neverRan: z.boolean().optional(),
  untyped: z.boolean().optional(),
  remark: text.nullish(),
  isError: z.boolean(),
  subagent: z.boolean(),
  at,
  /** An object for a tool_use, else text. Null once it has aged out or was forgotten. */
  body: z.union([text, z.record(text, z.unknown())]).nullable(),
});

const memory = z
  .object({
    record: z.literal('memory'),
    id,
    uid: key,
    /** The uids under which other stores made the same memory. */
    aliases: z.array(key).optional(),
    project: id,
    sessionId: key.nullable(),
    kind: z.enum(MEMORY_KINDS),
    type: z.enum(MEMORY_TYPES).nullable(),
    author: z.enum([...OBSERVER_KINDS, 'user', 'agent', 'claude-mem', 'teammate']),
    branch: text.nullable(),
    at,
    pinned: z.boolean(),
    edited: z.boolean(),
    quote: text.nullish(),
    everywhere: z.boolean().optional(),
    retiredAt: at.nullable(),
    kept: z.boolean().optional(),
    shared: sharedSchema.nullish(),
    withdrawn: key.nullish(),
    /** Absent in format 1. See memory/versions.ts. */
    versions: z
      .object({
        edits: z.array(edit),
        firstFingerprint: key.nullable(),
        pinChangedAt: at,
        retirementChangedAt: at,
        undeletedAt: at,
      })
      .optional(),
    title: text,
    narrative: text,
    facts: z.array(text),
    sections: sectionsSchema.nullable(),
    files: z.array(z.object({ path: text, state: z.string().max(200).nullable() })),
    concepts: z.array(text),
    jobs: z.array(id),
  })
  .refine(({ kind, type }) => (kind === 'summary') === (type === null), 'a summary has no type, and the rest have one');

/** Every line after the header. A record refers only to records above it. */
export const recordSchema = z.discriminatedUnion('record', [
  z.object({ record: z.literal('forgotten'), key }),
  z.object({ record: z.literal('forgottenConversation'), sessionId: key, until: at }),
  z.object({ record: z.literal('pause'), startedAt: at, endedAt: at, agent: z.string().max(512).optional() }),
  z.object({
    record: z.literal('project'),
    id,
    path: key.nullable(),
    name: key,
    remote: key.nullable(),
    renamed: z.boolean().optional(),
    /** Its clones, and the folders that it was moved or merged from. */
    folders: z.array(z.object({ path: key, remote: key.nullable() })).optional(),
  }),
  z.object({
    record: z.literal('conversation'),
    sessionId: key,
    project: id,
    agent: key,
    folder: z.string().max(8192),
    root: z.string().max(8192),
    title: text,
    startedAt: at,
    lastAt: at,
  }),
  z.object({
    record: z.literal('turn'),
    id,
    sessionId: key,
    promptId: key.nullable(),
    line: key.nullable(),
    branch: text.nullable(),
    startedAt: at,
    private: z.boolean(),
    /** Private only until the user decides. */
    held: z.boolean().optional(),
    sawExcludedAt: z.int().nullish(),
    ended: z.boolean(),
    /** Given if it worked in another project than its conversation. */
    filed: z.object({ project: id, root: z.string().max(8192) }).nullish(),
    takenBack: z.boolean().optional(),
  }),
  // A job and its messages are one line, so that no job is ever stored without them.
  z.object({
    record: z.literal('job'),
    id,
    turn: id,
    kind: z.enum(['extract', 'summarize', 'notes', 'unreadable']),
    status: z.enum(['pending', 'failed', 'summarized', 'cancelled']),
    observer: z.enum(OBSERVER_KINDS).nullable(),
    at,
    endedAt: at,
    attempts: z.int().min(0),
    failedReason: text.nullable(),
    rawReply: text.nullable(),
    messages: z.array(message),
  }),
  z.object({ record: z.literal('halfCall'), turn: id, message }),
  z.object({ record: z.literal('agentTitle'), sessionId: key, text, chosen: z.boolean(), at }),
  z.object({ record: z.literal('deleted'), uid: key, edit: edit.or(z.literal('')), at }),
  z.object({ record: z.literal('distinct'), uids: z.array(key) }),
  z.object({
    record: z.literal('deletedOrigin'),
    uids: z.array(key),
    project: id,
    kind: z.enum(MEMORY_KINDS),
    at,
    fingerprint: key,
  }),
  memory,
  z.object({ record: z.literal('superseded'), memory: id, by: id }),
  z.object({
    record: z.literal('modelCall'),
    job: id.nullable(),
    project: id.nullable(),
    sessionId: key.nullable(),
    stage: z.enum(['extract', 'summarize', 'notes', 'audit', 'test']),
    reserved: z.int().min(0),
    at,
    usage: z
      .object({
        model: z.string().max(8192).nullable(),
        input: tokens,
        output: tokens,
        cacheRead: tokens,
        cacheWrite: tokens,
        reasoning: tokens,
      })
      .nullable(),
  }),
  z.object({
    record: z.literal('receipt'),
    sessionId: key,
    moment: z.enum(['start', 'prompt', 'file', 'error', 'compaction', 'tool']),
    at,
    text,
    /** What it quotes: a memory, or a message. */
    items: z.array(
      z.object({
        memory: id.nullable(),
        message: messageKey.extend({ sessionId: key }).nullable(),
        why: text,
        title: text.nullish(),
      }),
    ),
  }),
  z.object({ record: z.literal('opened'), sessionId: key, memory: id, at }),
  z.object({ record: z.literal('end'), records: z.int().min(0) }),
]);

export type ExportRecord = z.output<typeof recordSchema>;
export type RecordOf<Name extends ExportRecord['record']> = Extract<ExportRecord, { record: Name }>;
export type MessageRecord = z.output<typeof message>;
