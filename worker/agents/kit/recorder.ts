import type { Observation } from '../../ingest/observation.ts';
import { isWhollyPrivate, type Prompting } from '../../ingest/prompt.ts';
import { abridged } from '../../text/abridge.ts';
import { cleanText } from '../../text/clean.ts';
import { CallCleaner } from './call-cleaner.ts';
import type { Context } from './context.ts';
import { StepList } from './step-list.ts';
import type { Cleaning } from './steps.ts';
import { Titles } from './titles.ts';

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

/** Turns what a format finds in one file into steps for the store. It knows where turns begin and end. */
export class Recorder {
  readonly context: Context;
  readonly steps: StepList;
  readonly titles: Titles;
  /** While set, lines are read only to learn which turns are private. */
  skipping = false;
  readonly #cleaning: () => Cleaning;
  readonly #cleaner: CallCleaner;
  #opener: Opener | undefined;
  #reply: (Reply & { at: number; branch?: string }) | undefined;

  constructor(context: Context, cleaning: () => Cleaning) {
    this.context = context;
    this.steps = new StepList(context);
    this.titles = new Titles(context, (deed) => this.steps.add(deed));
    this.#cleaning = cleaning;
    this.#cleaner = new CallCleaner(cleaning);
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
    this.steps.add({ kind: 'proposal', id: opener.id });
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
    this.steps.add({ kind: 'delegate' });
    this.startSubagent();
  }

  /** A subagent of a private turn stays out, although it may run on after that turn. */
  startSubagent(): void {
    this.steps.add({ kind: 'start-subagent' });
  }

  /** The end of a subagent's work. If its turn is over too, nothing more will join that turn's batch. */
  handBack(): void {
    this.steps.add({ kind: 'hand-back' });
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
    this.steps.addCall(this.#cleaner.clean({ id, at: context.at, toolUseId, ...half }, remark || undefined));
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
    this.steps.add({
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
    this.steps.add({ kind: 'take-back', count: (this.context.undone = (this.context.undone ?? 0) + count) });
  }

  /** The user went back to before this line. If it opened a turn, that turn and the later ones are undone. */
  takeBackFrom(lineId: string): void {
    if (this.#opener && this.#opener.id !== lineId) this.withdraw();
    const unanswered = this.#opener;
    if (this.#reply && !unanswered) this.end();
    else this.cutShort();
    if (!unanswered) this.steps.add({ kind: 'take-back-from', line: lineId });
  }

  /** The user went back to before the turn whose prompt hangs on this line, in another file of the conversation. */
  takeBackAt(parentLine: string): void {
    this.steps.add({ kind: 'take-back-at', line: parentLine });
  }

  /** The end of what has been written. A file that is `finished` will get no more. */
  rest(finished: boolean, replyStands = false): void {
    if (replyStands && this.#reply) this.#reply.final = true;
    if (!finished) return this.#endIfDone();
    this.end();
    this.steps.add({ kind: 'seal' });
  }

  unreadable(id: string, reason: string): void {
    this.steps.add({ kind: 'unreadable', id, reason });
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
    this.steps.add({ kind: 'prompt', ...line, prompting: { ...prompting, text, cleaned } });
    this.titles.sawPrompt(prompting.text);
  }
}
