import type { Prompt } from '../call/model.ts';
import { element } from './markup.ts';

/** The same task again, with what was wrong last time. Asked in the same words, a model makes the same mistake. */
export function withCorrection(prompt: Prompt, problem: string): Prompt {
  const correction = `Your last reply to this task could not be used: ${element('problem', {}, problem)}
Reply again, briefly, and in exactly the XML form that was asked for.`;
  return { ...prompt, user: `${prompt.user}\n${correction}` };
}
