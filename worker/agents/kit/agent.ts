import type { Action } from '../../contract/activity.ts';
import type { Connection } from '../../contract/status.ts';
import type { Core } from '../../core/core.ts';
import type { HookEvent } from '../../ingest/events.ts';
import type { Finding } from './finding.ts';

/** All that Cairn knows of one coding agent. No other folder knows its files, its events or the names of its tools. */
export interface Agent {
  /** Stored with each of its conversations. */
  name: string;
  /** What people call it. */
  title: string;
  history: History;
  /** Its history is watched from the first launch. Any other agent's, once the user connects it or imports its history. */
  followedUnasked?: boolean;
  hooks?: Hooks;
  plugin?: Plugin;
  /** The command that takes a conversation up again, word by word. */
  resumeCommand(sessionId: string): string[];
  /** For an export of format 1, which has only a tool's name and its result's text. */
  actionOf(tool: string): Action;
  neverRan(errorText: string): boolean;
  /** If this is a note that the agent keeps on some project, that project's folder. */
  folderOfNote?(core: Core, path: string): string | undefined;
}

/**
 * Where an agent keeps its history, and how to read it. A source is whatever is read as one: a transcript, or a whole
 * database. A cursor is text that only this reader understands, so a source may be appended to, updated in place or
 * rewritten. It is stored, and must hold no captured text.
 */
export interface History {
  /** The folders that the agent writes to, which are watched. They need not exist. */
  folders(core: Core): string[];
  /** Folders that only an import reads. */
  archives?(core: Core): string[];
  /** Whether a file or folder of this name is passed over, although it may look like history. */
  ignores?(name: string): boolean;
  /** The source that a file is part of, by its path alone. A database's log stands for the database. */
  sourceOf(path: string): string | undefined;
  /** How far into the first bytes of a file they show that it is this agent's. Of two agents, the earlier wins. */
  recognisesAt(start: Buffer): number | undefined;
  /** What stays the same when a source is moved. If the source is one conversation, this is its id. */
  nameOf(source: string): string;
  /** Sources are read in the order of these keys, which must put an original before its forks. */
  orderOf(source: string): string;
  /** For a subagent's source, the source that says whether its turn was private. */
  parentOf?(source: string): string | undefined;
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
  /**
   * Refuses a payload that lacks what it needs. Undefined for an event that Cairn has no use for.
   * `entrypoint` is the agent's word for how it was started, where only its environment says so.
   */
  read(payload: unknown, startFolder: string | undefined, entrypoint?: string): Hook | undefined;
  /** The id of the tool call behind an MCP request, from that request's `_meta`. */
  callIdOf(meta: unknown): string | undefined;
  /** As in `LineFormat`. A running conversation keeps its hooks when they are turned off. */
  switchedOffSince?(core: Core, startFolder: string): number | undefined;
}

export interface Hook {
  event: HookEvent;
  /** The answer that adds this text to the agent's context. */
  reply(text: string): object;
}

/** What Cairn installs in the agent. */
export interface Plugin {
  status(core: Core): Promise<Connection>;
  connect(core: Core): Promise<void>;
  disconnect(core: Core): Promise<void>;
  /** Brings its files up to date whenever the worker has begun to listen. */
  refresh(core: Core, port: number): void;
  /** The doctor's checks, by name. `listening` is false if no worker could answer a hook. */
  checks(core: Core, listening: boolean): Record<string, Finding | Promise<Finding>>;
}
