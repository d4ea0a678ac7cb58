/** What the lines so far say about the next one. It is stored with a file's offset, so it holds no captured text. */
export interface Context {
  agent: string;
  sessionId: string;
  startFolder?: string;
  cwd?: string;
  branch?: string;
  remote?: string;
  at: number;
  /** When the current turn last moved. One that never got a Stop ended then, not when the next began. */
  workedAt?: number;
  subagent?: boolean;
  agentId?: string;
  /** The current turn is a fork's copy. */
  copied?: boolean;
  /** The id of the line that opened the current turn, and the agent's id for that turn. */
  turn?: string;
  promptId?: string;
  /** Undefined in a subagent's own file, which has no turns of its own. */
  state?: 'open' | 'ended';
  /** How many turns were taken back since the last prompt. */
  undone?: number;
  /** The id of the last line that was read, where a title may name it. */
  lastLine?: string;
  /** What else the agent's format has to remember, as flat JSON. */
  own?: object;
}
