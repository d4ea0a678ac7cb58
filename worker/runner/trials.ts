import type { Failure } from '../observer/call/failure.ts';
import { type ModelReply, type Prompt, reservationFor } from '../observer/call/model.ts';
import { notesPrompt } from '../observer/task/prompts.ts';
import { parseReply } from '../pipeline/task.ts';

/** A call with made-up text, which any working set-up can answer. */
export interface Trial {
  prompt: Prompt;
  /** Undefined if the reply shows what the trial is to show. */
  failureOf: (reply: ModelReply) => Failure | undefined;
}

const NOTE = 'The build script is called compile, because the name build was taken by the folder that it writes to.';

/** With the instructions, about 2,500 tokens. A model that cannot take this much could do few real jobs. */
const LONG_NOTE = Array.from({ length: 80 }, (_, line) => `${line + 1}. ${NOTE}`).join('\n');

const taskOn = (text: string): Prompt => notesPrompt({ path: 'notes.md', text });

function unlessAnswered(reply: ModelReply): Failure | undefined {
  return reply.ok || reply.fault === 'reply' ? undefined : reply;
}

/** Does the provider answer at all? It reserves so little that hours of lost connections do not use up the cap. */
export const PING: Trial = {
  prompt: { system: 'Reply with one word.', user: 'Say OK.', outputLimit: 16 },
  failureOf: unlessAnswered,
};

/** Does it accept a request that differs from a job's in nothing but its text? */
export const SHORT_TASK: Trial = { prompt: taskOn(NOTE), failureOf: unlessAnswered };

/** Has the model room for a job of ordinary size? */
export const LONG_TASK: Trial = {
  prompt: taskOn(LONG_NOTE),
  failureOf(reply) {
    const failure = unlessAnswered(reply);
    if (failure?.fault !== 'input') return failure;
    return { ...failure, reason: `The model cannot take even a job of ordinary size. ${failure.reason}` };
  },
};

/** Can the model write the XML that is asked for? */
export const FORM: Trial = {
  prompt: SHORT_TASK.prompt,
  failureOf(reply) {
    if (!reply.ok) return reply;
    const parsed = parseReply(reply.text, 'observation');
    if (parsed.valid) return undefined;
    const reason = `The model answers, but not in the form that Cairn asks for (${parsed.reason}). Choose a more capable one.`;
    return { ok: false, fault: 'reply', reason };
  },
};

/** Can it do both at once, in time? */
export const WHOLE_JOB: Trial = { ...FORM, prompt: LONG_TASK.prompt };

/** A trial that the whole cap had no room for would never be made. */
export function promptOf({ prompt }: Trial, cap: number): Prompt {
  return reservationFor(prompt) <= cap || prompt !== LONG_TASK.prompt ? prompt : SHORT_TASK.prompt;
}
