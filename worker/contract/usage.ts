/** A count is null when the provider did not report it. `reasoning` is part of `output`. */
export interface Tokens {
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  reasoning: number | null;
}

export type Stage = 'extract' | 'summarize' | 'notes' | 'audit' | 'test';

export interface Spend {
  calls: number;
  /** Calls whose counts never arrived. They are in no sum below. */
  unknownCalls: number;
  tokens: Tokens;
  total: number;
  /** US dollars for the calls that could be priced; null if there were calls and none could. */
  cost: number | null;
  /** Calls with an unknown model or missing counts. */
  unpricedCalls: number;
  /** The largest share of a context window that one call used. */
  contextShare: number | null;
}

export interface Budget {
  dailyTokens: number;
  /** Today's tokens, with the reservations of calls that are running or whose counts never arrived. */
  used: number;
  /** The part of `used` that is held for running calls. */
  reserved: number;
  /** The part of `used` that is held for calls whose counts never arrived. */
  unknown: number;
  resetsAt: number;
  /** What the whole cap would cost with the chosen model. */
  estimatedCost: number | null;
}

export interface UsageReport {
  total: Spend;
  /** Every local day of the range, as YYYY-MM-DD, oldest first. */
  byDay: { day: string; spend: Spend }[];
  byProject: { project: string; spend: Spend }[];
  byStage: { stage: Stage; spend: Spend }[];
  budget: Budget;
  pricesDate: string;
}

export interface Estimate {
  jobs: number;
  tokens: number;
  cost: number | null;
}

export interface Usage extends Tokens {
  /** As the provider names it. */
  model: string | null;
}
