import type { Core } from '../../core/core.ts';
import type { Observation } from '../../ingest/observation.ts';
import { isWhollyPrivate, type Prompting } from '../../ingest/prompt.ts';
import { abridged } from '../../text/abridge.ts';
import { cleanText } from '../../text/clean.ts';
import { stripTags } from '../../text/strip-tags.ts';
import { CallCleaner } from './call-cleaner.ts';
import type { Cleaning, Deed, Step } from './steps.ts';
import { type Naming, Titles } from './titles.ts';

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

/** Calls that follow one another are one step, as long as all of this stays the same. */
const SETTING = ['sessionId', 'cwd', 'branch', 'subagent', 'agentId', 'turn', 'promptId'] as const;
/** The most lines in such a step, which is stored without a break. */
const MOST_LINES = 32;

interface Opener extends Prompting {
  id: string;
  promptId?: string;
  copied?: boolean;
  /** When it was written, if that was before the line that is being read. */
  at?: number;
}

interface Reply {
  id: string;
  text: string;
  /** The model said that it was done. Old versions do not record that. */
  final: boolean;
}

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

/** Whether a text is nothing but private or injected parts. */
export function isAllHidden(text: string): boolean {
  return text.trim() !== '' && stripTags(text).stripped.trim() === '';
}

/** Turns what a format finds in one file into steps for the store. It knows where turns begin and end. */
export class Recorder {
  readonly context: Context;
  readonly titles: Titles;
  /** While set, lines are read only to learn which turns are private. */
  skipping = false;
  readonly #cleaning: () => Cleaning;
  readonly #cleaner: CallCleaner;
  #steps: Step[] = [];
  #opener: Opener | undefined;
  #reply: (Reply & { at: number; branch?: string }) | undefined;

  constructor(context: Context, cleaning: () => Cleaning) {
    this.context = context;
    this.titles = new Titles(context, (deed) => this.#note(deed));
    this.#cleaning = cleaning;
    this.#cleaner = new CallCleaner(cleaning);
  }

  /** The steps since the last time. */
  takeSteps(): Step[] {
    const steps = this.#steps;
    this.#steps = [];
    return steps;
  }

  /** Whether text is waiting for a later line. The stored offset stays behind it, since the text cannot be stored. */
  get holding(): boolean {
    return Boolean(this.#opener ?? this.#reply) || this.titles.holding;
  }

  /** Takes the time and place that a line gives. The first folder named is where the agent started. */
  locate({ timestamp, cwd }: { timestamp?: unknown; cwd?: string | null }): void {
    const { context } = this;
    if (typeof timestamp === 'string') context.at = Date.parse(timestamp) || context.at;
    context.cwd = cwd || context.cwd;
    context.startFolder ??= context.cwd;
  }

  /** A prompt that opens a turn, and so ends the one before. */
  prompt({ id, promptId, copied, at = this.context.at, ...prompting }: Opener): void {
    this.#opener = undefined;
    this.end();
    Object.assign(this.context, { turn: id, promptId, copied, state: 'open', undone: undefined });
    this.#notePrompt({ id, opens: true, at }, prompting);
  }

  /** A prompt of which later lines say more, such as that it is only a copy. It opens its turn when the agent answers it, or gives up on it. */
  propose(opener: Opener): void {
    this.#opener = { ...opener, at: this.context.at };
    this.#note({ kind: 'proposal', id: opener.id });
    this.titles.sawPrompt(opener.text);
  }

  /** Opens the turn of the prompt that is waiting, with what later lines have shown of it. */
  confirm(learned: Pick<Opener, 'untyped'>): void {
    if (this.#opener) this.prompt({ ...this.#opener, ...learned });
  }

  withdraw(): void {
    this.#opener = undefined;
  }

  /** A prompt typed while the agent works. */
  interject(id: string, prompting: Prompting): void {
    this.#answered();
    if (this.context.turn) this.#notePrompt({ id, opens: false, at: this.context.at }, prompting);
    else this.prompt({ id, ...prompting });
  }

  /** Text that the agent's own program wrote in the user's role. It opens a turn only if the agent answers it: `/model` does not, and `!make` may. */
  notice(opener: Opener): void {
    const { state, promptId } = this.context;
    const midTurn = state === 'open' && !this.#reply && (!opener.promptId || opener.promptId === promptId);
    if (!midTurn) this.#opener = { ...opener, lost: this.#opener?.lost };
  }

  /**
   * A line that could not be read. If it was a prompt, that may have been private, so what answers it is kept out.
   * Gives whether that is so. A line that shows nothing of its kind counts as a prompt where one was due.
   */
  damaged(id: string, suspect: boolean | 'unknown'): boolean {
    const { state, subagent } = this.context;
    const lost = !subagent && (suspect === 'unknown' ? state !== 'open' || Boolean(this.#reply) : suspect);
    if (lost) this.#opener = { id: `${id}:turn`, text: '', lost };
    return lost;
  }

  /** The start of a subagent's work, which stays in the turn that asked for it however long it runs. */
  delegate(promptId?: string): void {
    const { context } = this;
    if (context.state) return;
    // A damaged line before a subagent's brief was no prompt of the user's.
    this.#opener = undefined;
    context.promptId = promptId;
    context.turn = undefined;
    this.#note({ kind: 'delegate' });
    this.startSubagent();
  }

  /** A subagent of a private turn stays out, although it may run on after that turn. */
  startSubagent(): void {
    this.#note({ kind: 'start-subagent' });
  }

  /** The end of a subagent's work. If its turn is over too, nothing more will join that turn's batch. */
  handBack(): void {
    this.#note({ kind: 'hand-back' });
  }

  /** The agent is about to make a call, so what it has just said was not its reply. */
  goOn(): void {
    if (this.context.subagent) return;
    this.#answered();
    this.#endIfDone();
    this.#reply = undefined;
    this.context.state = 'open';
  }

  call(id: string, toolUseId: string, half: Pick<Observation, 'use' | 'result'>): void {
    const { context } = this;
    const remark = half.use && !context.subagent && !this.#reply?.final && this.#reply?.text;
    if (half.use) this.goOn();
    if (!context.subagent) context.workedAt = context.at;
    if (this.skipping) return;
    const line = this.#cleaner.clean({ id, at: context.at, toolUseId, ...half }, remark || undefined);
    const last = this.#steps.at(-1);
    if (
      last?.kind === 'calls' &&
      last.lines.length < MOST_LINES &&
      SETTING.every((key) => last.context[key] === context[key])
    )
      last.lines.push(line);
    else this.#note({ kind: 'calls', lines: [line] });
  }

  /** Text from the agent. The last before a turn's end is that turn's reply. */
  reply(reply: Reply): void {
    this.#answered();
    this.context.state = 'open';
    this.#reply = { ...reply, text: this.skipping ? '' : reply.text, at: this.context.at, branch: this.context.branch };
  }

  /** An interrupt or an API error: what the agent said last was no answer. */
  cutShort(): void {
    this.#answered();
    this.#endIfDone();
    this.#reply = undefined;
    this.end();
  }

  /** Ends the current turn, if it is open. */
  end(): void {
    const { context } = this;
    const reply = this.#reply;
    this.#reply = undefined;
    if (context.state !== 'open') return;
    context.state = 'ended';
    if (this.skipping) return;
    this.#note({
      kind: 'end',
      id: `${reply?.id ?? context.turn ?? context.sessionId}:end`,
      branch: reply?.branch,
      at: reply?.at ?? context.workedAt ?? context.at,
      text: cleanText(this.#cleaning(), reply?.text ?? ''),
    });
  }

  /** The user undid the latest turns. */
  takeBack(count: number): void {
    this.end();
    this.#note({ kind: 'take-back', count: (this.context.undone = (this.context.undone ?? 0) + count) });
  }

  /** The user went back to before this line. If it opened a turn, that turn and the later ones are undone. */
  takeBackFrom(lineId: string): void {
    if (this.#opener && this.#opener.id !== lineId) this.withdraw();
    const unanswered = this.#opener;
    if (this.#reply && !unanswered) this.end();
    else this.cutShort();
    if (!unanswered) this.#note({ kind: 'take-back-from', line: lineId });
  }

  /** The user went back to before the turn whose prompt hangs on this line, in another file of the conversation. */
  takeBackAt(parentLine: string): void {
    this.#note({ kind: 'take-back-at', line: parentLine });
  }

  /** The end of what has been written. A file that is `finished` will get no more. */
  rest(finished: boolean, replyStands = false): void {
    if (replyStands && this.#reply) this.#reply.final = true;
    if (!finished) return this.#endIfDone();
    this.end();
    this.#note({ kind: 'seal' });
  }

  unreadable(id: string, reason: string): void {
    this.#note({ kind: 'unreadable', id, reason });
  }

  #answered(): void {
    if (this.#opener) this.prompt(this.#opener);
    this.context.workedAt = this.context.at;
  }

  #endIfDone(): void {
    if (this.#reply?.final) this.end();
  }

  #notePrompt(line: { id: string; opens: boolean; at: number }, prompting: Prompting): void {
    this.context.workedAt = this.context.at;
    // With no text, a prompt that is being skipped opens its turn and stores nothing.
    const blanked = this.skipping && !prompting.byMachine && !isWhollyPrivate(prompting.text);
    const text = blanked ? '' : (abridged(prompting.text) as string);
    const cleaned = cleanText(this.#cleaning(), text);
    this.#note({ kind: 'prompt', ...line, prompting: { ...prompting, text, cleaned } });
    this.titles.sawPrompt(prompting.text);
  }

  #note(deed: Deed): void {
    this.#steps.push({ ...deed, context: { ...this.context } });
  }
}
