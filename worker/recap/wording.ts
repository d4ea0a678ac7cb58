// Which of a turn's own sentences can stand alone in a recap. The patterns only choose among quotations, and conclude nothing.
import type { Memory } from '../contract/memory.ts';
import { capitalized, isQuestion, leadsIn, sentencesOf, titleOf } from '../observer/local/prose.ts';
import { isVague, requestOf, TASK, typedSentences } from '../observer/local/request.ts';

import { NO_REPLY } from '../observer/local/summary.ts';
import { subjectOf } from '../recall/subject.ts';
import { HEADING } from '../text/markdown.ts';
import { head } from '../text/text.ts';
import { commitsIn } from '../tool-calls/facts.ts';
import type { Work } from './turns.ts';

export interface Wording {
  text: string;
  /** The words are the user's. */
  asked: boolean;
  /** The higher, the better it is understood without its conversation. */
  clarity: number;
}

/** How central a term is to the work around a turn, from 0 to 1. */
export type Theme = (term: string) => number;

export const CLARITY = { none: -5, least: -0.5, plain: 3, written: 5 };
const LENGTH = { account: 130, request: 110 };
const STATEMENTS_READ = 8;

const SPEAKER = /^(?:- |\d+\. )?(?:(?:i|we)(?:['’]ve| have)?:? (?:now )?)?(?:(?:successfully|just|also) )*/i;
const LABEL =
  /^(?:(?:the |root cause )?(?:fix|changes?|solution|summary|result|changed behaviou?r|problem|after|now)|(?:item|option|p\d) #?\d+(?: \w+)?|file: \S+|`?[\w./-]+\.\w+`?)(?::| -) /i;
const DEED = /^(?!detailed)(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b (?!(?:on|to|by|as)\b)/i;
const OUTCOME = /\b(?:now|no longer|ha(?:s|ve) been|^the fix (?!is|was)\w+s)\b/i;
/** The end of a sentence that led to a list or a block of code. */
const LEADS_ON =
  /(?: (?:so that it now|(?:by|to|with|that|which|covering|as follows)(?: \w+s)?|the following\b.*))?[:：]$/;
const UNFINISHED =
  /\b(?:shows?|be|like|looks?|is|are|has|will|now|see|creates|includes|says|reads|explains|if|when|both)$|^scenario \d|^\w+ \(|^now (?:when|if)\b[^,]*$|^now (?:i|we|let)\b/i;
/** Line numbers and a file in brackets mean little a week later. */
const PLACE =
  / \((?:in )?(?:`?[\w./-]+\.\w+(?::[\d, -]+)?`?|lines? [\d, -]+)\)|(?<=\.\w{1,4}):\d[\d,-]*| (?:at|on|in) lines? \d[\d,-]*/g;
/** A folder says less than the file's name, and takes the room. */
const FOLDERS = /(?<=^|[\s`(])@?\/?(?:[\w.-]+\/){2,}(?=[\w-]+\.\w)/g;
const POINTS_ELSEWHERE =
  /^(?:it|its|this|that|these|they|both|also|here|there|and|but|so|yes|no|you|your|if|when|before|the (?:test|change|issue|code|output|branch|pr|check)s?)\b|\b(?:this|that|these|the same|too|again)\W*$/i;
const CHORE =
  /\b(?:pass(?:es|ed|ing)?|lint(?:er|ing)?|compiles?|imports?|comments?|coverage|variable|unused|\w+ field|helper)\b/i;
const ABOUT_TESTS = /\b(?:tests?\b|Test[A-Z])|_test\./;
const SUGGESTS =
  /^(?:or better: |(?:can|could|should) we (?:also |maybe |just |now )*|(?:do|completely|first) (?=[A-Za-z]+ ))/i;
const CHATS = /\?|\b(?:i|me|my|we|you|hmm|maybe|option|question)\b|^\W/i;
const PASTED_LINE = /^\s*[>❯⏺⎿$].*/gm;
const PASTED_OUTPUT =
  /REDACTED|\b(?:output|message|see|now)(?: \w+){0,3}: |^\w+(?: \w+)?: \d|\d{4}-\d\d-\d\d|===|---|[❯⏺⎿✓]|\/Users\/|\/home\/|\b[\da-f]{12}\b/;
const CODE = /\S*(?:\w[._/]\w|[a-z][A-Z]|\(\)|[={}<>|])\S*/g;

/**
 * The clearest words for a change. The user's request names it as a whole, and so does a reply that opens with what
 * was done. What a reply says further down is detail. `leadUp` is the talk since the last change, which a "yes" agrees to.
 */
export function wordingOfChange(turn: Work, leadUp: Work[], theme: Theme): Wording {
  if (!isQuoting(turn)) return { text: turn.title, asked: false, clarity: CLARITY.written };
  const commit = commitsIn(turn).at(-1);
  if (commit) return { text: commit.subject, asked: false, clarity: CLARITY.plain };
  const requested = new Set(subjectOf([turn, ...leadUp.slice(-2)].map(({ prompt }) => head(prompt, 300)).join(' ')));
  const ownTheme: Theme = (term) => Math.max(theme(term), requested.has(term) ? 0.5 : 0);
  const said = (turn.narrative === NO_REPLY ? '' : turn.narrative)
    .split('\n')
    .flatMap(sentencesOf)
    .slice(0, STATEMENTS_READ)
    .flatMap((sentence, index): Wording | [] => {
      const text = claimIn(sentence, index === 0);
      if (text === undefined) return [];
      const isDetail = index > 1 || sentence.startsWith('- ');
      const isHeading = index === 0 && leadsIn(sentence);
      const form =
        (DEED.test(text) ? 1.2 : OUTCOME.test(text) ? 0.7 : isHeading ? 0 : -3.5) - (isDetail ? 1 : 0) - index * 0.15;
      return { text, asked: false, clarity: clarityOf(text, ownTheme) + form };
    });
  const written = new Set(subjectOf(turn.narrative));
  const isNamed = subjectOf(head(turn.prompt, 300)).length >= 3;
  // An earlier request may have led elsewhere, so the account of this turn has to share its terms.
  const earlier = (isNamed ? [] : leadUp.filter(isQuoting)).map((before) => {
    const wording = wordingOfRequest(before, (term) => Math.max(theme(term) / 2, written.has(term) ? 0.7 : 0));
    return { ...wording, clarity: wording.clarity - 0.8 };
  });
  const request = wordingOfRequest(turn, (term) => Math.max(theme(term), written.has(term) ? 0.5 : 0));
  return clearest([request, ...said, ...earlier]);
}

export function wordingOfRequest(turn: Work, theme: Theme): Wording {
  if (!isQuoting(turn)) return { text: turn.title, asked: false, clarity: CLARITY.written };
  const prompt = turn.prompt.replace(PASTED_LINE, '');
  const { headline } = requestOf([prompt]);
  const title = HEADING.exec(prompt.split('\n', 4).find((line) => HEADING.test(line)) ?? '')?.[2];
  // A plan has a title.
  if (title && !isVague(title))
    return { text: tidy(title.replace(/^plan: /i, ''), LENGTH.request), asked: true, clarity: CLARITY.written };
  const sentences = [headline, ...typedSentences(prompt).slice(0, 3)].map((sentence, index): Wording => {
    const task = capitalized(sentence.replace(SUGGESTS, ''));
    const isTask = TASK.test(task);
    const text = tidy(isTask ? task.replace(/ ?\?$/, '') : sentence, LENGTH.request);
    // "It now does this" is a complaint, which would read as what was done.
    const form =
      isTask && subjectOf(text).length > 2 ? 0.5 : OUTCOME.test(text) ? -2.5 : CHATS.test(text) ? -1.8 : -0.9;
    return { text, asked: true, clarity: clarityOf(text, theme) + form - (index > 0 ? 0.4 + 0.2 * index : 0) };
  });
  return headline ? clearest(sentences) : { text: turn.title, asked: false, clarity: CLARITY.none };
}

function clearest(wordings: Wording[]): Wording {
  return wordings.reduce((best, other) => (other.clarity > best.clarity ? other : best));
}

/** A model or the user has written a title to stand alone. The local observer has only quoted. */
function isQuoting({ author, edited }: Memory): boolean {
  return author === 'local' && !edited;
}

/** A sentence of the agent's without its trimmings. Undefined if it is not whole without what came after it. */
function claimIn(sentence: string, opens: boolean): string | undefined {
  const bare = sentence.replace(SPEAKER, '').replace(LABEL, '').replace(PLACE, '');
  // Where a block of code was left out, the sentence after it hangs on the colon.
  const [first = '', rest] = bare.split(/(?<=^.{25,}): (?=\p{Lu})/u);
  const claim = first.replace(LEADS_ON, '').replace(/[.!]$/, '');
  const isCut = leadsIn(first) || rest !== undefined;
  const isWhole =
    !UNFINISHED.test(claim) &&
    !isQuestion(claim) &&
    (!isCut || (opens && subjectOf(claim).length >= 3) || DEED.test(claim) || OUTCOME.test(claim));
  return isWhole ? tidy(claim, LENGTH.account) : undefined;
}

/** A long one is cut at a word, and never silently at a clause, which may leave a condition without its result. */
function tidy(sentence: string, length: number): string {
  const line = titleOf(sentence.replace(PLACE, '').replace(FOLDERS, ''), 4 * length);
  return line.length <= length ? line : `${head(line, length - 1).replace(/[,;:]? \S{0,25}$/, '')}…`;
}

function clarityOf(line: string, theme: Theme): number {
  if (isVague(line)) return CLARITY.none;
  const prose = line.replace(CODE, '');
  const central = subjectOf(prose)
    .map(theme)
    .sort((a, b) => b - a)
    .slice(0, 3)
    .reduce((sum, share) => sum + share, 0);
  return (
    central +
    Math.min(subjectOf(prose).length, 5) * 0.4 -
    3 * (1 - prose.length / line.length) -
    Number(PASTED_OUTPUT.test(line)) * 3 -
    Number(POINTS_ELSEWHERE.test(line)) * 1.5 -
    Number(CHORE.test(line)) -
    Number(ABOUT_TESTS.test(line)) * 0.7 -
    Number(line.endsWith('…')) * 0.7
  );
}
