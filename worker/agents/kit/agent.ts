import type { Action } from '../../contract/activity.ts';
import type { Core } from '../../core/core.ts';
import type { HookEvent } from '../../ingest/events.ts';
import type { Finding } from './finding.ts';
import type { Profile } from './profiles.ts';
import type { LineFormat } from './line-format.ts';

/** All that Cairn knows of one coding agent. No other folder knows its files, its events or the names of its tools. */
export interface Agent {
  /** Stored with each of its conversations. contract/agents.ts has what people call it. */
  name: string;
  /** The command that starts it. */
  program: string;
  /** Where it keeps its settings. */
  folder(profile: Profile): string;
  /** What a user should know before relying on it. */
  caveat?: string;
  history?: History;
  /** Its hooks lack a call's id or its exit code, so they only recall, and all that is stored comes from its history. */
  capturedFromHistory?: boolean;
  /** Its history is watched from the first launch. Any other agent's, once the user connects it or imports its history. */
  followedUnasked?: boolean;
  hooks: Hooks;
  plugin: Plugin;
  /** The command that takes a conversation up again, word by word. */
  resumeCommand(sessionId: string): string[];
  /** For an export of format 1, which has only a tool's name and its result's text. */
  actionOf?(tool: string): Action;
  neverRan?(errorText: string): boolean;
  /** The doctor's checks by name, in place of the one that other agents get. `listening` is false if no worker could answer a hook. */
  checks?(core: Core, listening: boolean): Record<string, Finding | Promise<Finding>>;
  /** If this is a note that the agent keeps on some project, that project's folder. */
  folderOfNote?(core: Core, path: string): string | undefined;
}

/**
 * Where an agent keeps its history, and how to read it. A source is whatever is read as one: a transcript, or a whole
 * database. A cursor is text that only this reader understands, so a source may be appended to, updated in place or
 * rewritten. It is stored, and must hold no captured text. If it is JSON, a part that has a recorder's
 * `context` may come back as null.
 */
export interface History {
  /** The folders that the agent writes to, which are watched. They need not exist. */
  folders(profile: Profile): string[];
  /** Folders and files that only an import reads. */
  archives?(profile: Profile): string[];
  /** Whether a folder is looked into, given the names that lead to it from one of `folders`. By default all are. */
  mayHoldHistory?(names: string[]): boolean;
  /** Whether a file or folder of this name is passed over, although it may look like history. */
  ignores?(name: string): boolean;
  /** The source that a file is part of, by its path alone. A database's log stands for the database. */
  sourceOf(path: string): string | undefined;
  /** How far into the first bytes of a file they show that it is this agent's. Of two agents, the earlier wins, so it need not look at lines that begin at or after `before`. */
  recognisesAt(start: Buffer, path: string, before?: number): number | undefined;
  /** What stays the same when a source is moved. If the source is one conversation, this is its id. */
  nameOf(source: string): string;
  /** Sources are read in the order of these keys, which must put an original before its forks. `start` is its first bytes, if those are at hand. */
  orderOf(source: string, start?: Buffer): string;
  /** For a subagent's source, the source that says whether its turn was private. */
  parentOf?(source: string): string | undefined;
  /** If its sources are JSON Lines, with which an import reads them on another thread. */
  lineFormat?: LineFormat;
  /** A cursor from which only what is written later gets stored. */
  cursorAtEnd(source: string): Promise<string>;
  /** Asked of every source at each start, so it must be quick. */
  hasChanged(source: string, cursor: string): boolean;
  /**
   * Hands what is new to the ingest functions, in slices. Reading the same again adds nothing. If the last turn is
   * unfinished, it gives the time at which silence ends that turn, and wants to be called once more then.
   */
  read(core: Core, source: string, reading: Reading): Promise<number | undefined>;
}

export interface Reading {
  /** Without one, the source is read from its start. */
  cursor?: string;
  /** Set if this is an import of history. */
  importId?: number;
  /** False for a source outside the agent's own folders, whose last turn is therefore over. */
  mayGrow: boolean;
  signal: AbortSignal;
  /** Called inside each slice's transaction, so that the cursor commits with the rows. */
  onSlice(progress: { cursor: () => string; bytes: number }): void;
}

export interface Hooks {
  /** Refuses a payload that lacks what it needs. Undefined for an event that Cairn has no use for. */
  read(payload: unknown, told: Told): Hook | undefined;
  /** The id of the tool call behind an MCP request, from that request's `_meta`. */
  callIdOf?(meta: unknown): string | undefined;
  /** As in `LineFormat`. A running conversation keeps its hooks when they are turned off. */
  switchedOffSince?(core: Core, startFolder: string, transcript?: string): number | undefined;
}

/** What the hook script tells beside the payload, since only its environment or its arguments say so. */
export interface Told {
  startFolder?: string;
  /** The agent's word for how it was started. */
  entrypoint?: string;
  eventName?: string;
}

export interface Hook {
  event: HookEvent;
  /** An earlier event that the agent has no hook for. What would have been recalled then is given now. */
  before?: HookEvent;
  /** The name of the source that has this event, or soon will. It is read now, and the event itself is not stored. */
  source?: string;
  transcript?: string;
  /** The answer that adds this text to the agent's context. */
  reply(text: string): object;
}

/** What Cairn installs in the agent. Each function refuses if it cannot read the agent's settings. */
export interface Plugin {
  isConnected(profile: Profile): boolean;
  /** Whether the agent holds the hooks back until the user has approved them. */
  awaitsApproval?: (profile: Profile) => boolean;
  /** What else the agent needs before it runs the hooks. */
  advice?: string;
  connect(core: Core, profile: Profile): Promise<void>;
  disconnect(core: Core, profile: Profile): Promise<void>;
  /** Brings its files up to date whenever the worker has begun to listen. */
  refresh(profile: Profile, port: number): void;
}
