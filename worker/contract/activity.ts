import type { MemoryBrief } from './memory.ts';
import type { ObserverKind } from './settings.ts';
import type { Spend } from './usage.ts';

export const MESSAGE_STATUSES = ['pending', 'failed', 'summarized', 'cancelled'] as const;
export type MessageStatus = (typeof MESSAGE_STATUSES)[number];
export type MessageCounts = Record<MessageStatus, number>;

export type Phase = 'queued' | 'extracting' | 'waiting' | 'auditing' | 'merging' | 'done' | 'failed' | 'cancelled';

/** `unreadable` is a transcript line that could not be parsed: it is born failed and can only be dismissed. */
export type JobKind = 'extract' | 'summarize' | 'notes' | 'unreadable';
export type MessageKind = 'prompt' | 'tool_use' | 'turn_end' | 'note' | 'unreadable';

export interface Page<Item> {
  items: Item[];
  /** Pass it back as `cursor` for the next page. */
  next: string | null;
}

export interface Project {
  id: number;
  name: string;
  /** Null for a project that an import knew only by name. */
  path: string | null;
  /** Its other clones, and the folders that it was moved or merged from. */
  otherFolders: string[];
  excluded: boolean;
  memories: number;
  messages: MessageCounts;
}

export interface Conversation {
  sessionId: string;
  /** The name of an agent, or `notes` or `claude-mem`. A notes file is a conversation too, so that it shares the pipeline. */
  agent: string;
  projectId: number;
  project: string;
  /** The first prompt, or a note's path. Empty until there is one. */
  title: string;
  /** Of its latest turn. */
  branch: string | null;
  startedAt: number;
  lastAt: number;
  messages: MessageCounts;
}

/** What a tool call does, whatever its agent calls the tool. */
export const ACTIONS = [
  'read',
  'edit',
  'command',
  'search',
  // Changes the agent's own task list.
  'tasks',
  // Asks the user something in a dialog.
  'question',
  // Hands work to a subagent.
  'delegate',
  // Calls one of Cairn's own tools.
  'cairn',
  'other',
] as const;
export type Action = (typeof ACTIONS)[number];

export interface Message {
  id: number;
  kind: MessageKind;
  /** The agent's name for the tool. It is only ever shown: code goes by `action`. */
  tool: string | null;
  action: Action | null;
  /** One line: the command, the path or the start of the text. */
  label: string;
  /** The tool call itself reported an error. */
  isError: boolean;
  at: number;
}

export interface Job {
  id: number;
  sessionId: string;
  conversation: string;
  project: string;
  kind: JobKind;
  phase: Phase;
  /** Still collecting its turn's messages. */
  open: boolean;
  part: number;
  parts: number;
  attempts: number;
  startedAt: number | null;
  /** Tokens so far, the running call included. Null if no model has reported any. */
  tokens: number | null;
  failedReason: string | null;
  messages: Message[];
}

export interface FailureGroup {
  reason: string;
  messages: number;
  retryable: boolean;
}

/** What was captured. `text` is null once it has aged out or was forgotten. */
export interface Evidence extends Message {
  sessionId: string;
  text: string | null;
  input: string | null;
  diff: string | null;
}

export interface MessageDetail extends Evidence {
  jobId: number;
  turnId: number;
  status: MessageStatus;
  observer: ObserverKind | null;
  failedReason: string | null;
  rawReply: string | null;
  memories: MemoryBrief[];
}

/** Why a turn, or the rest of it, is kept out. `damaged` is a prompt that could not be read, and may have been private. */
export type WhyPrivate = 'private' | 'damaged' | 'excluded' | 'switched-off' | 'forgotten';

export interface Turn {
  id: number;
  /** A `held` turn is kept out until the user decides. */
  keptOut: WhyPrivate | 'held' | null;
  startedAt: number;
  prompts: Evidence[];
  calls: number;
  memories: MemoryBrief[];
}

/** A conversation with turns for which Cairn may have been switched off. */
export interface HeldConversation {
  sessionId: string;
  project: string;
  /** Null if nothing else of it is stored. */
  title: string | null;
  turns: number;
  firstAt: number;
  lastAt: number;
}

export interface ConversationDetail extends Conversation {
  /** What people call the agent. */
  agentTitle: string;
  resumeCommand: string | null;
  spend: Spend;
}
