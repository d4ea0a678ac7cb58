import * as z from 'zod';
import {
  MESSAGE_STATUSES,
  type Conversation,
  type ConversationDetail,
  type FailureGroup,
  type HeldConversation,
  type Job,
  type Message,
  type MessageDetail,
  type Page,
  type Project,
  type Turn,
} from './activity.ts';
import { type ForgetPreview, forgetTargetSchema } from './forget.ts';
import type { Import, ImportPlan } from './imports.ts';
import {
  type Graph,
  graphFocusSchema,
  type GraphNode,
  MEMORY_KINDS,
  MEMORY_TYPES,
  type MemoryBrief,
  type MemoryDetail,
  memoryEditSchema,
} from './memory.ts';
import type { Injection, Receipts } from './recall.ts';
import type { Recap } from './recap.ts';
import { request, type ArgsOf, type HandlersOf, type ResultOf } from './rpc.ts';
import { searchQuerySchema, type SearchAnswer, type SearchOutput } from './search.ts';
import { observerSchema, type Exclusion, type Settings, type SettingsPatch } from './settings.ts';
import type { Check, Connection, Status } from './status.ts';
import { toolCallSchema } from './tools.ts';
import type { Estimate, UsageReport } from './usage.ts';
import type { FileStory } from './why.ts';

const none = z.object({});
/** By default Claude Code. `variables` are those of the caller's environment that move an agent's folders. */
const agentTarget = z.object({
  agent: z.string().max(100).optional(),
  variables: z.record(z.string(), z.string().max(4096)).optional(),
});
const id = z.object({ id: z.int() });
const sessionId = z.string().min(1).max(512);
const path = z.string().min(1).max(4096);
const paths = z.array(path).max(10_000);
const inProject = z.object({ projectId: z.int().optional() });
const paged = { cursor: z.string().max(1024).optional(), limit: z.int().min(1).max(200).default(50) };
const conversations = z.object({ sessionIds: z.array(sessionId) });
const status = z.enum(MESSAGE_STATUSES);
/** The jobs that match every given key. */
const jobs = inProject.extend({
  jobId: z.int().optional(),
  sessionId: sessionId.optional(),
  importId: z.int().optional(),
  reason: z.string().optional(),
});

export const exportSchema = inProject.extend({
  format: z.enum(['jsonl', 'markdown', 'shared']),
  memoryIds: z.array(z.int()).min(1).max(10_000).optional(),
  by: z.string().trim().min(1).max(200).optional(),
});

/** Everything that the window, the tray and the command line can ask of the worker. */
export const requests = {
  status: request<Status>()(none),
  'projects.list': request<Project[]>()(none),
  /** The id of the one project that a name or path means. */
  'projects.find': request<number>()(z.object({ project: path })),
  /** The project that a folder is in. With `create`, it is stored if it is new. */
  'projects.at': request<number | null>()(z.object({ folder: path, create: z.boolean().default(false) })),
  'projects.rename': request<void>()(id.extend({ name: z.string().max(100) })),
  /** Everything of `from` goes to `into`. There is no undo. */
  'projects.merge': request<void>()(z.object({ from: z.int(), into: z.int() })),
  'capture.pause': request<void>()(z.object({ paused: z.boolean() })),
  /** Sends a short made-up conversation through the real pipeline. */
  'sample.add': request<{ sessionId: string }>()(none),

  /** Latest first. With `status`, only those that have such messages. */
  'conversations.list': request<Page<Conversation>>()(inProject.extend({ status: status.optional(), ...paged })),
  'conversations.get': request<ConversationDetail | null>()(z.object({ sessionId })),
  /** Oldest first. */
  'conversations.turns': request<Page<Turn>>()(z.object({ sessionId, ...paged })),
  /** Oldest first. */
  'turns.calls': request<Page<Message>>()(id.extend(paged)),
  'messages.get': request<MessageDetail | null>()(id),

  /** The turns for which Cairn may have been switched off, by conversation, latest first. */
  'held.list': request<HeldConversation[]>()(none),
  /** Imports them from their transcripts. `left` counts those that are still held out. */
  'held.takeIn': request<{ taken: number; left: number }>()(conversations),
  /** There is no undo. Answers with the number of turns. */
  'held.keepOut': request<number>()(conversations),

  /** Pending jobs come oldest first, as they will run; the others latest first. */
  'jobs.list': request<Page<Job>>()(jobs.extend({ status, ...paged })),
  'jobs.failures': request<FailureGroup[]>()(inProject),
  /** Answers with the ids of the jobs that it stopped, so that just those can be resumed. */
  'jobs.stop': request<number[]>()(jobs),
  /** Each of these three answers with the number of jobs that it changed. */
  'jobs.retry': request<number>()(jobs),
  'jobs.dismiss': request<number>()(jobs),
  'jobs.resume': request<number>()(jobs.extend({ jobIds: z.array(z.int()).optional() })),
  /** Hands the whole backlog to the local observer. */
  'queue.processLocally': request<number>()(none),
  /** Ends a pause's wait now. */
  'queue.probe': request<void>()(none),
  /** Has the chosen model redo what the local observer summarized. */
  'distil.estimate': request<Estimate>()(jobs),
  'distil.start': request<number>()(jobs),

  /** Latest first. */
  'memories.list': request<Page<MemoryBrief>>()(
    inProject.extend({
      kinds: z.array(z.enum(MEMORY_KINDS)).optional(),
      type: z.enum(MEMORY_TYPES).optional(),
      file: path.optional(),
      since: z.number().optional(),
      until: z.number().optional(),
      standing: z.enum(['current', 'retired', 'deleted']).default('current'),
      pinned: z.boolean().optional(),
      /** Each must be in the title or the narrative. */
      words: z.array(z.string().max(1000)).max(100).optional(),
      ...paged,
    }),
  ),
  /** The rules in force, and what agents and models saved in the past 30 days that the user has not touched. */
  'memories.overview': request<{ rules: MemoryBrief[]; saved: MemoryBrief[] }>()(inProject),
  'memories.get': request<MemoryDetail | null>()(id),
  'memories.add': request<{ id: number }>()(memoryEditSchema.extend({ projectId: z.int() })),
  'memories.edit': request<void>()(memoryEditSchema.extend(id.shape)),
  /** A retired memory is history: kept, and not recalled. */
  'memories.retire': request<void>()(id.extend({ retired: z.boolean() })),
  /** Takes it off the list of what was saved lately. */
  'memories.keep': request<void>()(id),
  'memories.pin': request<void>()(id.extend({ pinned: z.boolean() })),
  /** Hides a memory at once; `deleted: false` undoes it. A day later it is erased. */
  'memories.delete': request<void>()(id.extend({ deleted: z.boolean() })),
  /** Erases from every file of the data folder. There is no undo. */
  'forget.preview': request<ForgetPreview>()(forgetTargetSchema),
  /** Answers once the words are in no file. `shown` is the fingerprint of the preview that the user agreed to. */
  forget: request<void>()(forgetTargetSchema.extend({ shown: z.string().max(100).optional() })),

  /** Without a focus, it starts from the file or concept that recent memories mention most. */
  'graph.around': request<Graph>()(inProject.extend({ focus: graphFocusSchema.optional() })),
  /** Files and concepts whose name holds `q`. */
  'graph.find': request<GraphNode[]>()(inProject.extend({ q: z.string().max(4096) })),

  search: request<SearchAnswer>()(searchQuerySchema),
  /** The whole of `cairn search`, from its arguments. Null if the command has to do it itself. */
  'search.command': request<SearchOutput | null>()(
    z.object({ args: z.array(z.string()), cwd: path, coloured: z.boolean(), timeZone: z.string().optional() }),
  ),
  /** Tries a broken embedding model, or its download, again. */
  'search.reloadModel': request<void>()(none),
  /** Makes the search index anew from the tables, and answers once keywords find everything again. */
  'search.rebuild': request<void>()(none),
  /** What an agent in `cwd` would be told at its start, or else for this prompt and file. It leaves no receipt. */
  'recall.preview': request<Injection>()(
    inProject.extend({ cwd: path.optional(), prompt: z.string().max(100_000).optional(), file: path.optional() }),
  ),
  'recall.receipts': request<Receipts>()(z.object({ sessionId })),

  /** By default the last seven days, cut to two screens. `full` has a line for every turn that changed something. */
  recap: request<Recap>()(
    inProject.extend({ since: z.number().optional(), until: z.number().optional(), full: z.boolean().default(false) }),
  ),
  /** Of a file or folder. A relative path is taken from `cwd`, or else from the project's top. */
  why: request<FileStory>()(
    z.object({ projectId: z.int(), path, cwd: path.optional(), limit: z.int().min(1).max(200).default(10) }),
  ),

  /** Runs one MCP tool for `cairn mcp`, and answers with its text. */
  'tools.call': request<string>()(toolCallSchema),

  /** The cap is priced for the given observer, or else the chosen one. */
  'usage.report': request<UsageReport>()(
    inProject.extend({ days: z.int().min(1).max(366), observer: observerSchema.optional() }),
  ),
  /** One small call to the given observer, or else the chosen one. A failure is refused with its reason. */
  'observer.test': request<{ model: string; ms: number }>()(
    z.object({ observer: observerSchema.optional(), key: z.string().max(4096).optional() }),
  ),
  'observer.cancelTest': request<void>()(none),

  'settings.exclusions': request<Exclusion[]>()(none),
  'settings.get': request<Settings>()(none),
  'settings.update': request<Settings>()(
    z.object({ patch: z.custom<SettingsPatch>((value) => z.looseObject({}).safeParse(value).success) }),
  ),

  'plugin.status': request<Connection>()(none),
  'plugin.connect': request<Connection>()(agentTarget),
  'plugin.disconnect': request<Connection>()(agentTarget),
  doctor: request<Check[]>()(none),

  /** No paths means the agents' own folders and claude-mem's database. */
  'imports.plan': request<ImportPlan>()(z.object({ paths })),
  /** `local` keeps notes from the model too. History always starts with the local observer. */
  'imports.start': request<Import>()(z.object({ paths, local: z.boolean().default(false) })),
  /** Answers once the import has stopped, or is searchable and its local jobs are done. */
  'imports.wait': request<Import>()(id),
  'imports.list': request<Import[]>()(none),
  'imports.stop': request<void>()(id),
  'imports.resume': request<void>()(id),
  /** `shared` is for a teammate: the memories named, or else the project's, without what is personal. `by` signs it. */
  export: request<{ memories: number; bytes: number; leftOut?: { id: number; reason: string }[] }>()(
    exportSchema.extend({ path }),
  ),
};

export type RequestName = keyof typeof requests;
export type Args<Name extends RequestName> = ArgsOf<typeof requests, Name>;
export type Result<Name extends RequestName> = ResultOf<typeof requests, Name>;
export type Handlers<Names extends RequestName = RequestName> = Pick<HandlersOf<typeof requests>, Names>;
/** The arguments as a handler gets them, with their defaults filled in. */
export type Parsed<Name extends RequestName> = Parameters<Handlers[Name]>[0];
