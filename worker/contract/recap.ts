/** One thing that a recap says, in the words of the memory that it comes from. */
export interface RecapLine {
  memoryId: number;
  at: number;
  text: string;
}

export interface TurnLine extends RecapLine {
  /** `discussed` quotes a turn that changed no file. A `title` is the whole conversation's. */
  kind: 'done' | 'discussed' | 'title';
  /** The agent's later words, if they seem to take this back. */
  undoing?: string;
  /** The user's next words, if they seem to object. */
  objection?: string;
  /** The user's later words, if they seem to give this work up. */
  givingUp?: string;
  rewrite?: Rewrite;
  /** The other turns whose words are in `text` or `undoing`. */
  alsoQuotes: number[];
}

/** Later turns took out many of the lines that a turn wrote, or changed its files in a way that cannot be counted. */
export interface Rewrite {
  /** The turn that took the most. */
  by: number;
  extent: 'mostly' | 'partly' | 'unknown';
}

export interface RecapConversation {
  sessionId: string;
  title: string;
  agent: string;
  /** Its turns on this branch in the period, and how many files they changed. */
  turns: number;
  files: number;
  /** Oldest first. Empty if there was no room for any. */
  lines: TurnLine[];
}

export interface Commit {
  hash: string;
  subject: string;
  at: number;
}

export interface RecapBranch {
  /** Null outside git, or on a detached HEAD. */
  name: string | null;
  firstAt: number;
  lastAt: number;
  /** How many files were changed. */
  files: number;
  /** Oldest first, as is each list below. */
  conversations: RecapConversation[];
  /** The agent's, and those that the user made on this branch by hand. */
  commits: Commit[];
  decisions: RecapLine[];
  deadEnds: RecapLine[];
  /** Commands that failed and then passed. */
  mended: RecapLine[];
  /** Checks that failed, and have not passed on this branch since. */
  failing: RecapLine[];
  /** What a conversation's last turn left to do, unless later work has overtaken it. */
  open: RecapLine[];
}

export interface Recap {
  since: number;
  until: number;
  /** The most worked on first, as are the branches of each. */
  projects: { id: number; name: string; branches: RecapBranch[] }[];
  /** Whether it has a line for every turn that changed something. */
  full: boolean;
  /** Turns of the period that are missing, because their summary is pending or failed. */
  unsummarized: number;
  /** The period had too much to read, so `since` is later than was asked for. */
  shortened: boolean;
  /** If the period has no work: when there last was some before it. */
  earlierAt: number | null;
}
