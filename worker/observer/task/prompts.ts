import type { MemoryDraft } from '../../contract/memory.ts';
import { oneLine, trim } from '../../text/text.ts';
import { onlyLooks, type ToolCall } from '../../tool-calls/call.ts';
import type { Prompt } from '../call/model.ts';
import { digestOf, outlineOf } from './digest.ts';
import { AUDIT, EXTRACT, NOTES, SUMMARIZE } from './instructions.ts';
import { container, element, type Markup } from './markup.ts';
import type { AuditCandidate, NoteMaterial, TurnMaterial } from './types.ts';

/** A batch that is too long can be split. Its context, a summary and an audit cannot, so they are bounded here. */
const CHARACTERS = { earlierPrompts: 2000, summaryPrompts: 6000, reply: 8000, candidate: 600, memory: 300 };
const PREVIOUS = { leanedOn: { prompt: 400, reply: 2000 }, other: { prompt: 200, reply: 400 } };
const SHORT_PROMPT = 200;
const COUNTS = { prompts: 10, earlierCalls: 10, work: 40, reads: 10, files: 3 };

export function extractPrompt(material: TurnMaterial): Prompt {
  const { root, prompts, otherPrompts, calls, earlierCalls, reply } = material;
  const earlier = [
    ...boundedPrompts(otherPrompts, CHARACTERS.earlierPrompts),
    ...earlierCalls
      .filter(isWork)
      .slice(-COUNTS.earlierCalls)
      .map((call) => outlineOf(call, root)),
  ];
  const shownErrors = new Set<string>();
  return task('extract', EXTRACT, [
    ...previousOf(material),
    ...(earlier.length > 0 ? [container('earlier', {}, earlier)] : []),
    ...prompts.map((prompt) => element('user_prompt', {}, prompt)),
    ...calls.flatMap((call) => digestOf(call, root, shownErrors)),
    endingOf(reply),
  ]);
}

/** The extracts have seen the details, so a summary gets only an outline of the latest calls. */
export function summaryPrompt(material: TurnMaterial): Prompt {
  const { root, prompts, calls, reply } = material;
  const shown = new Set([
    ...calls.filter(isWork).slice(-COUNTS.work),
    ...calls.filter((call) => !isWork(call)).slice(-COUNTS.reads),
  ]);
  const omitted = calls.length - shown.size;
  return task('summarize', SUMMARIZE, [
    ...previousOf(material),
    ...boundedPrompts(prompts, CHARACTERS.summaryPrompts),
    ...(omitted > 0 ? [element('earlier', {}, `${omitted} more calls are not shown.`)] : []),
    ...calls.filter((call) => shown.has(call)).map((call) => outlineOf(call, root)),
    endingOf(reply),
  ]);
}

export function notesPrompt({ path, text }: NoteMaterial): Prompt {
  return task('notes', NOTES, [element('document', { path }, text)]);
}

/** No dates are given: the model says what conflicts, and the merge knows which came first. */
export function auditPrompt(candidates: AuditCandidate[]): Prompt {
  const shown = new Set<number>();
  const compared = candidates.map((candidate) => {
    const memories = candidate.shortlist.map((memory) => {
      const text = shown.has(memory.id) ? `${memory.title} (as above)` : gistOf(memory, CHARACTERS.memory);
      shown.add(memory.id);
      return element('memory', { id: memory.id }, text);
    });
    return element('candidate', { number: candidate.number }, gistOf(candidate, CHARACTERS.candidate), ...memories);
  });
  return task('audit', AUDIT, compared);
}

function task(kind: string, system: string, children: Markup[]): Prompt {
  return { system, user: container('task', { kind }, children) };
}

/** A short prompt leans on the turn before it, so more of that is shown. */
function previousOf({ previous, prompts, otherPrompts, root }: TurnMaterial): Markup[] {
  if (!previous) return [];
  const leans = [...otherPrompts, ...prompts].join('').length < SHORT_PROMPT;
  const { prompt, reply } = leans ? PREVIOUS.leanedOn : PREVIOUS.other;
  const parts = [
    ...previous.prompts.slice(0, 1).map((text) => element('user_prompt', {}, trim(text, prompt))),
    ...(previous.reply ? [element('agent_reply', {}, trim(previous.reply, reply))] : []),
    ...previous.usersCommands.flatMap((call) => digestOf(call, root, new Set())),
  ];
  return parts.length > 0 ? [container('previous_turn', {}, parts)] : [];
}

function isWork({ action, isError }: ToolCall): boolean {
  return isError || !onlyLooks(action);
}

/** The first prompt, which set the task, and the latest ones. */
function boundedPrompts(prompts: string[], characters: number): Markup[] {
  const kept = prompts.filter((_, index) => index === 0 || index > prompts.length - COUNTS.prompts);
  return kept.map((prompt) => element('user_prompt', {}, trim(prompt, Math.floor(characters / kept.length))));
}

function endingOf(reply: string | null): Markup {
  if (reply) return element('agent_reply', {}, trim(reply, CHARACTERS.reply));
  const state =
    reply === null ? 'The turn goes on: what is unconfirmed here may yet prove wrong.' : 'The turn was cut short.';
  return element('turn_state', {}, state);
}

function gistOf({ type, title, narrative, facts, files }: MemoryDraft, length: number): string {
  const about = [type, ...files.slice(0, COUNTS.files)].join(', ');
  return `${title} (${about}): ${oneLine([narrative, ...facts].join(' '), length)}`;
}
