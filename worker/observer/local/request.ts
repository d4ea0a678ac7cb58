import { head, oneLine } from '../../text/text.ts';
import { terms } from '../../search-engine/terms.ts';
import { capitalized, statementsOf } from './prose.ts';

/** Lines of code, logs and diffs. */
const PASTED =
  /^(?: {4}(?! *[-*] )|\t|[+-](?! \S)|[+-] {2}|@@|={3}|[❯⏺⎿✓✗⨯]|\s*(?:\/\/|\/\*|[<{}$[]|at \S+ \(|File "|E {2}|\d+ +\||(?:error|warning)[[:]|(?:Low|Medium|High) Severity$|\w+(?:Error|Exception):|\S+:\d+[:\s]|def |import |const |\d{4}-\d\d-\d\d))|[{};]\s*$/;
/** From such a line on, the rest is pasted. */
const PASTE_STARTS = /\n(?:diff --git |Traceback \(|[_=]{8})/;
const EDITOR_CONTEXT_ENDS = /^## My request for \w+:/m;

const PLEASANTRY =
  /^(?:(?:(?:hey|hi|hello)(?: claude| codex| there)?|ok(?:ay)?|oh(?: no)?|ah|hm+|yes|yeah|yep|sure|fine|great|cool|nice|perfect|thanks|thank you|alright|actually|also|and|but|so|now|then|please|pls)(?:[,.!:]+ *| +|$)|(?:no|nope|wait|well|right|good|(?:no )?that['’]?s (?:wrong|not right))[,.!]+ *|plan: |(?:can|could|would|will) you (?!mind|not)|let['’]?s (?!not)|help (?:me )?(?:to )?|i(?: want| need| would like|['’]d like) you to |go ahead(?: and |\W*$))+/i;
const ASKS_POLITELY = /\b(?:can|could|would|will) you (?!mind)/i;
/** What follows is the task, and what stands before it is the run-up. */
const ASKS =
  /\b(?:(?:can|could|would) you(?: mind)?(?: please)?|please|(?:would|['’]d) like to|i (?:want|need) to|we (?:should|need to)|let['’]s) /gi;
/** What is pasted after this is the subject. */
const HANDS_OVER = /^[^:]{0,70}\b(?:feedback|comment|error|plan|this)\b[^:]{0,50}: (?=.{20})/i;
export const TASK =
  /^(?:add|analy[sz]e|build|change|check|clean|convert|create|debug|delete|document|evaluate|explain|extract|find|fix|implement|improve|investigate|make|migrate|move|refactor|remove|rename|replace|review|rewrite|set|split|switch|update|upgrade|use|write)\b/i;
const FILLER =
  /\b(?:yes|ok(?:ay)?|please|thanks?|go|ahead|continue|proceed|try|again|another|implement|following|plan|fix(?:ed)?|do(?:ne)?|now|it|one|make|look|good|work(?:s|ing)?|issues?|problems?|changes?|things?|all|both|complete[d]?|updated?|got|feedback|add|tests?|check|double|yeah|option|review|\d)\b/gi;

export interface Request {
  /** The sentence that best names the task. Empty if there is none. */
  headline: string;
  /** The start of the prompt, word for word. */
  text: string;
}

export function requestOf(prompts: string[]): Request {
  const sentences = prompts.flatMap(typedSentences);
  const first = sentences.slice(0, 4);
  const telling = first.length > 1 ? first.filter((sentence) => !isVague(sentence)) : first;
  const headline = telling.map(taskIn).find(Boolean) ?? telling[0];
  const text = oneLine(prompts.map((prompt) => head(prompt, 4000)).join(' '), 600);
  return { headline: headline ?? text, text };
}

function taskIn(sentence: string): string | undefined {
  if (TASK.test(sentence)) return sentence;
  const task = sentence.split(ASKS).slice(1).at(-1)?.replace(/\?$/, '');
  return task && task.length > 30 && !/^\w+ (?:it|them)\b/.test(task) ? capitalized(task) : undefined;
}

export function typedSentences(prompt: string): string[] {
  const own = prompt.split(EDITOR_CONTEXT_ENDS).at(-1) ?? '';
  const typed = head(own, 20_000).split(PASTE_STARTS, 1)[0] ?? '';
  return statementsOf(typed.replace(/\\\r?\n/g, '\n'), PASTED)
    .map(({ text }) => withoutPleasantries(text.replace(HANDS_OVER, '')))
    .filter((sentence) => /\p{L}/u.test(sentence));
}

function withoutPleasantries(sentence: string): string {
  const opening = PLEASANTRY.exec(sentence)?.[0] ?? '';
  const rest = sentence.slice(opening.length);
  return capitalized(ASKS_POLITELY.test(opening) ? rest.replace(/\?$/, '.') : rest);
}

/** True of words such as "yes please" and "fix these", which mean nothing outside their conversation. */
export function isVague(sentence: string): boolean {
  return sentence.length < 60 && terms(sentence.replace(FILLER, '')).length < 2;
}
