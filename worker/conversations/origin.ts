/** Where and when something happened. */
export interface Origin {
  sessionId: string;
  agent: string;
  /** Where the agent is now. */
  cwd: string;
  /** Where it started, if that is known and may differ. The first event of a conversation settles its project. */
  startFolder?: string;
  /** Now unless said. */
  at?: number;
  /** The agent's id for the turn. Old versions have none, and then time decides. */
  promptId?: string;
  branch?: string;
  /** The repository, if the agent recorded it, as `remoteNamed` gives it: without credentials. */
  remote?: string;
  /** Given by the hook of a prompt that is not stored yet, so that the turn before does not decide it. */
  privateTurn?: boolean;
  subagent?: boolean;
  agentId?: string;
  /** A fork's copy of work that Cairn has not seen. Like imported history, it is summarized locally. */
  copied?: boolean;
  /** Given by a transcript, never by a hook. */
  line?: {
    /** Unique across all conversations, and the same in a fork's copy. One line that yields two rows gives two ids. */
    id: string;
    /** The id of the prompt line that opened the turn. Left out for that line itself. */
    turn?: string;
  };
  /** The agent's own settings have had Cairn turned off for its folder since this time. */
  switchedOffSince?: number;
  /** Part of a history import, which the local observer summarizes. */
  importId?: number;
}
