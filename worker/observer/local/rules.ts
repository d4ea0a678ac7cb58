import { terms } from '../../search-engine/terms.ts';
import { head, oneLine } from '../../text/text.ts';
import { labelOf, type ToolCall } from '../../tool-calls/call.ts';
import type { ParsedObservation } from '../task/types.ts';
import { choiceOf, conceptsOf } from './choice.ts';
import { quoted, titleOf } from './prose.ts';
import type { Reply } from './reply.ts';
import { isVague, typedSentences } from './request.ts';

/** Opens the narrative of a rule or choice that is quoted from a prompt. */
export const SAID = 'The user said: ';

const STANDING = new RegExp(
  [
    "(?:^|[,:;] |\\b(?:you|we) (?:should|must) |\\b(?:sure|remember) to )(?:please )?(?:always|never(?! ?mind)|don['’]?t ever) (?!\\w+(?:ed|[^s]s)\\b|seen|been|got)",
    '^(?:we|i) (?:always|never) (?!get|got|see|saw|had|said|receive|reach|hit|forget|\\w+ed\\b)',
    '\\b(?:from now on|going forward|in (?:the )?future,|as a rule|(?:our|the) (?:convention|rule|policy) is|i (?:already )?told you)',
    "^(?:(?:i|we)(?:['’]d| would)? prefer|prefer |remember(?: that| to|:)|keep in mind|rule:|(?:i|we) (?:don['’]?t|do not) use)",
    '^(?:\\S+ )?(?:immer|nie(?:mals)?|siempre|nunca|toujours|jamais|sempre|всегда|никогда) (?!noch|wieder)',
    'ab (?:jetzt|sofort)|a partir de (?:ahora|agora)|désormais|впредь',
    '始终|永远不|从现在|以后[都请不]|一律|务必|今後は|必ず|常に|絶対に|항상|절대|앞으로',
  ].join('|'),
  'i',
);
/** These are rules in a short message. In a long brief they are limits on that one task. */
const CORRECTION =
  /^(?:don['’]?t|do not|avoid|stop \w+ing|no more|you (?:should|must)(?:n['’]t| not))\b|\bi (?:don['’]?t|do not) (?:want|like)\b|\b(?:is|are) [^,]+, not \w|^make sure (?:that )?(?:all|every) new |^请?不要|ないで(?:ください)?。?$/i;
const FOR_ONCE =
  /\b(?:yet|for now|right now|this time|today|anything|worry|bother|know|understand|think|see|care|need)\b|\b(?:it|this|that|these|those|them)\W*$/i;
const NO_RULE = /[?？:]$|\b(?:falla|fehl|échoue)|падает|失败|报错|失敗|エラーに/i;
const BRIEF_SENTENCES = 6;
/** A plan this long names a choice at every step, and only those with a reason are worth keeping. */
const PLAN_SENTENCES = 20;
const MAX_RULES = 10;

const REASON =
  /^(?:because|since|it(?:['’]s| is| has| was)?|they|that|this|otherwise|the reason|we (?:need|want|have))\b/i;
const DECIDED =
  /\b(?:i|we)(?:['’]ve| have)? (?:chose|decided|opted|went with|settled on|picked)\b|^(?:decision:|chose |decided |went with |opted )/i;
const DIRECTED =
  /^(?:use|store|keep|we(?:['’]ll| will| must|(?: are|['’]re) going to)) (?!it |this |that |going |trying ).*\b(?:because|instead of|rather than|everywhere)\b/i;
const REASONED = /\b(?:because|since|so that|to avoid|instead of|rather than|over|as it)\b|; /i;
const REJECTION_REASON = /(?:reason for the rejection|how to proceed, the user said):\s*([^]+)/;
const ANSWER = /"([^"]{5,300})"="([^"]{1,300})"/g;

/** The user's standing rules and choices, each in their own words. */
export function statedIn(sentences: string[]): ParsedObservation[] {
  const stated: ParsedObservation[] = [];
  for (const [index, sentence] of sentences.entries()) {
    if (stated.length === MAX_RULES) break;
    const rule = isRule(sentence, sentences.length <= BRIEF_SENTENCES);
    if (!rule && !isDecision(sentence, sentences.length < PLAN_SENTENCES)) continue;
    const next = sentences[index + 1] ?? '';
    const said = REASON.test(next) ? `${sentence} ${next}` : sentence;
    stated.push(ruling(rule ? 'preference' : 'decision', sentence, SAID + said));
  }
  return stated;
}

function isDecision(sentence: string, unreasonedCounts: boolean): boolean {
  if (sentence.length > 400 || NO_RULE.test(sentence)) return false;
  if (DECIDED.test(sentence) || DIRECTED.test(sentence)) return true;
  return (unreasonedCounts || REASONED.test(sentence)) && choiceOf(sentence) !== undefined;
}

function isRule(sentence: string, inShortMessage: boolean): boolean {
  const worded = STANDING.test(sentence) || (inShortMessage && CORRECTION.test(sentence) && !FOR_ONCE.test(sentence));
  return worded && sentence.length < 400 && !NO_RULE.test(sentence) && !isVague(sentence);
}

/** What the user settled through a tool: a reason for turning a call down, an answer, an approved plan. */
export function settledBy(call: ToolCall): ParsedObservation[] {
  if (call.isError) return correctionsOf(call);
  if (call.action === 'question') {
    return [...head(call.output, 4000).matchAll(ANSWER)].map(([, question = '', answer = '']) =>
      ruling('decision', `${titleOf(question, 60)} ${answer}`, `Asked "${question}", the user chose: ${answer}`),
    );
  }
  const plan = typeof call.input.plan === 'string' ? call.input.plan.trim() : '';
  const name = oneLine(plan.split('\n', 1)[0] ?? '', 200).replace(/^#+ *(?:plan: *)?/i, '');
  return name ? [ruling('decision', `Approved plan: ${name}`, head(plan, 2000))] : [];
}

function correctionsOf(call: ToolCall): ParsedObservation[] {
  const reason = REJECTION_REASON.exec(head(call.output, 2000))?.[1];
  if (!reason) return [];
  const rejected = call.action === 'command' ? quoted(labelOf(call), 60) : `a call of ${call.tool}`;
  return typedSentences(reason)
    .filter((sentence) => isRule(sentence, true) || choiceOf(sentence))
    .map((sentence) => {
      const bare = rejected.startsWith('`') && sentence.split(' ').length === 2 && !choiceOf(sentence)?.dropped;
      const title = bare ? `${titleOf(sentence)}, not ${rejected}` : sentence;
      return ruling('preference', title, `The user turned down ${rejected} and said: ${sentence}`);
    });
}

/** The choices that the agent gave a reason for. */
export function decidedIn({ account }: Reply): ParsedObservation[] {
  return account
    .filter(({ text }) => DECIDED.test(text) && REASONED.test(text))
    .slice(0, 3)
    .map(({ text }) => ruling('decision', text.replace(/^(?:i|we)(?:['’]ve| have)? /i, ''), text));
}

function ruling(type: 'preference' | 'decision', sentence: string, narrative: string): ParsedObservation {
  const title = titleOf(sentence.replace(/^.{20,}?[,;] (?:but |and |so )?(?=i (?:don['’]?t|do not|prefer) )/i, ''));
  const choice = choiceOf(title);
  return { type, title, narrative, facts: [], concepts: choice ? conceptsOf(choice) : keywordsOf(title), files: [] };
}

/** The longest words are the ones that a rewording is most likely to keep. */
function keywordsOf(title: string): string[] {
  const words =
    title
      .toLowerCase()
      .match(/[a-z\u00c0-\u052f][\w\u00c0-\u052f-]{2,}|[\u30a0-\u30ff]{2,}|[\u4e00-\u9fff\uac00-\ud7af]{2}/g) ?? [];
  return [...new Set(words)]
    .filter(
      (word) => !/^(?:always|never|don|prefer|remember|please|use|want|make)$/.test(word) && terms(word).length > 0,
    )
    .sort((a, b) => b.length - a.length)
    .slice(0, 4);
}
