import type { Core } from '../../core/core.ts';
import type { Context } from './context.ts';
import type { Recorder } from './recorder.ts';
import type { Naming } from './titles.ts';

/** How an agent writes its history as JSON Lines. */
export interface LineFormat {
  agent: string;
  /** Matches a line that only this agent would write. */
  telltale: RegExp;
  /** Matches the start of a long line that holds nothing for Cairn, which is then neither decoded nor parsed. */
  bulk: RegExp;
  /** If the agent's own settings turn Cairn off for this folder: since when, or 0 if that is unknown. */
  switchedOffSince?(core: Core, startFolder: string, transcript?: string): number | undefined;
  /** Whether they may have done so during the current turn, although they no longer do. */
  mayHaveBeenOff?(core: Core, context: Context, transcript?: string): boolean;
  /** For a file that is one JSON document: the lines that stand for it. With `needsFolder`, it refuses one whose folder is unknown. */
  asLines?(path: string, needsFolder: boolean): string | undefined;
  /** What a file's place says of it, before any line is read. */
  begin?(path: string): Partial<Context>;
  /** If nothing marks a turn's last reply: the silence, in milliseconds, after which a reply counts as that. */
  replyStandsAfter?: number;
  /** The conversation's title, if the agent keeps it in another file. */
  titleBeside?(path: string, sessionId: string): Promise<Naming | undefined>;
  /** Throws a Refusal, before it records anything, for a record of a known type that lacks what it needs. */
  read(record: Record<string, unknown>, recorder: Recorder, lineKey: () => string): void;
}
