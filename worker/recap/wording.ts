// Which of a turn's own sentences can stand alone in a recap. The patterns only choose among quotations, and conclude nothing.
import type { Memory } from '../contract/memory.ts';
import {
  capitalized,
  isQuestion,
  leadsIn,
  PASTED_OUTPUT,
  sentencesOf,
  SIGNPOST,
  type Statement,
  titleOf,
} from '../observer/local/prose.ts';
import { readReply } from '../observer/local/reply.ts';
import { isVague, requestOf, TASK, typedSentences } from '../observer/local/request.ts';
import { subjectOf } from '../recall/subject.ts';
import { HEADING } from '../text/markdown.ts';
import { head } from '../text/text.ts';
import { commitsIn } from '../tool-calls/facts.ts';
import type { Work } from './turns.ts';

export interface Wording {
  text: string;
  /** By its form alone, how well it is understood without its conversation. A plain, whole statement has about 1. */
  form: number;
  /** A `title` names the work. A `verdict` says how it ended, if not what it was. */
  role?: 'title' | 'verdict';
  /** It is an item of a list, or names code. */
  isDetail?: boolean;
}

/** The form of what was written to stand alone: a title, or a commit's subject. */
export const WRITTEN = 4;
const LENGTH = { account: 170, request: 150 };
const STATEMENTS_READ = 14;

const SPEAKER = /^(?:(?:i|we)(?:['’]ve| have)?:? (?:now )?)?(?:(?:successfully|just|also) )*/i;
const LABEL =
  /^(?:(?:the |root cause |critical |key )?(?:fix|changes?|solution|summary|result|changed behaviou?r|after|now)|(?:item|option|p\d) #?\d+(?: \w+)?|file: \S+|`?[\w./-]+\.\w+`?)(?::| [-—]) /i;
const DEED =
  /^(?!addressed|proposed|detailed|orphaned|shared|related|unused)(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b:? (?!(?:on|to|by|as|in)\b)/i;
const OUTCOME = /\b(?:now|no longer|ha(?:s|ve) been|is complete|^the fix (?!is|was)\w+s)\b/i;
const VERDICT = /\b(?:fixed|implemented|addressed|resolved|created|complete|was a bug|made the fix)\b/i;
const CAUSE = /^(?:the (?:bug|issue|problem) was that|bug:) |\broot cause(?::| was) /i;
/** The end of a sentence that led to a list or a block of code. */
const LEADS_ON =
  /(?: (?:so that it now|(?:by|to|with|that|which|covering|as follows)(?: \w+s)?|the following\b.*))?[:：]$/;
const UNFINISHED =
  /\b(?:shows?|be|like|looks?|is|are|has|will|now|see|creates|includes?|uses|says|reads|explains|describes|with|if|when|both(?: \w+)?)$|^scenario \d|^\w+ \(|^now (?:when|if)\b[^,]*$|^now (?:i|we|let)\b|^problem: |^to answer|\bhere['’]s\b|^(?:the )?(?:output|message|test)s? (?:will )?now|→/i;
/** Line numbers and a file in brackets mean little a week later. */
const PLACE =
  / \((?:in )?(?:`?[\w./-]+\.\w+(?::[\d, -]+)?`?|lines? [\d, -]+)\)|(?<=\.\w{1,4}):\d[\d,-]*| (?:at|on|in) lines? \d[\d,-]*/g;
/** A folder says less than the file's name, and takes the room. */
const FOLDERS = /(?<=^|[\s`(])@?[~.]?\/?(?:[\w.-]+\/){2,}(?=[\w-]+\.\w)/g;
const POINTS_ELSEWHERE =
  /^(?:now )?(?:it|its|this|that|these|they|both|also|here|there|and|but|so|yes|no|you|your|if|when|before|each|all|only|give|the (?:test|change|issue|code|output|branch|pr|check|command|function|script|message|document|naming|search|warning|fix is)s?)\b|\b(?:this|that|these|the same|too|again|there|instead)\W*$|^\w+ (?:me )?(?:this|that|it)\b|\b(?:both|all \d+|\d+ (?:more )?(?:places|locations|points|issues))\b|\b(?:option|item|scenario|critical|bug|address|fix|p\d) #?\d\b/i;
const CHORE =
  /\b(?:pass(?:es|ed|ing)?|lint(?:er|ing)?|compiles?|imports?|comments?|coverage|variable|unused|fields?|helper|constants?|struct|param(?:eter)?|checks pass|the documentation)\b/i;
const ABOUT_TESTS = /\b(?:tests?\b|Test[A-Z])|_test\./;
const SUGGESTS =
  /^(?:or better: |question: |(?:can|could|should) we (?:also |maybe |just |now )*|(?:do|completely|first) (?=[A-Za-z]+ ))/i;
const ALSO_A_TASK =
  /^(?:address|generate|include|look at|take a look|run|simplify|group|word|read|show|print|handle|help|do some)\b/i;
const UPKEEP =
  /^\/|\b(?:feedback|comments?|bugbot|lint\w*|conflicts?|merged in|failing|test:\w+|review (?:the|this) (?:\w+ ){0,3}(?:branch|changes?)|summary for|simplifier|take a look at:)/i;
/** The heading of its branch says what such a request is about. */
const ABOUT_THE_BRANCH = /\b(?:branch|PRs?|pull request|bugbot)\b/i;
const PASTED_LINE = /(?:^\s*\$|(?:^|\s)[>❯⏺⎿•⨯])\s.*|\b(?:Low|Medium|High) Severity/gm;
const CODE = /\S*(?:\w[._/]\w|[a-z][A-Z]|\(\)|[={}<>|])\S*/g;

/** What a turn says that it did. A reply names the whole at its start, or in a heading with no siblings; lists are detail. */
export function accountsOf(turn: Work, reply: string): Wording[] {
  if (!isQuoting(turn)) return [{ text: turn.title, form: WRITTEN }];
  const commit = commitsIn(turn).at(-1);
  if (commit) return [{ text: commit.subject, form: WRITTEN / 2 }];
  const statements = readReply(reply).account.slice(0, STATEMENTS_READ);
  const firstHeading = statements.findIndex(({ kind }) => kind === 'heading');
  const firstItem = statements.findIndex(({ kind }) => kind === 'item');
  return statements.flatMap(({ kind, text: whole }, index): Wording | [] => {
    const text = claimIn(kind, sentencesOf(whole)[0] ?? '');
    if (text === undefined) return [];
    const isPart = kind === 'item' || isNumbered(whole, reply);
    const isLate = firstItem !== -1 && index > firstItem;
    const isTitle = kind === 'heading' && !isPart && index === firstHeading && index <= 1 && !SIGNPOST.test(text);
    const opens = kind === 'sentence' && index <= 2;
    const mood = isTitle ? 2 : moodOf(text, opens);
    return {
      text,
      form: mood + plainness(text) - (isPart ? 1.2 : isLate ? 0.5 : 0) - index * 0.05,
      role: isTitle ? 'title' : opens && VERDICT.test(text) && !isPart ? 'verdict' : undefined,
      isDetail: isPart || /[a-z][A-Z]|\(\)/.test(text),
    };
  });
}

function moodOf(text: string, opens: boolean): number {
  if (DEED.test(text)) return 1.2;
  if (OUTCOME.test(text) || CAUSE.test(text)) return 0.8;
  return opens ? -1.2 : -4;
}

/** What a prompt asks for. */
export function requestsOf(turn: Work): Wording[] {
  if (!isQuoting(turn)) return [];
  const prompt = turn.prompt.replace(PASTED_LINE, '');
  const titled = titleOfPlan(prompt);
  if (titled.length > 0) return titled;
  if (/^\/\S+(?: \S+)?$/.test(prompt)) return [{ text: prompt, form: 1.5 }];
  const sentences = typedSentences(prompt).slice(0, 4);
  const [first = ''] = sentences;
  const runs = sentences.map((_, count) => runOf(sentences.slice(0, count + 1)));
  const passages = [
    first,
    ...runs.filter((run, index) => run.length <= LENGTH.request || index === 1),
    requestOf([prompt]).headline,
  ];
  return passages.flatMap((passage): Wording | [] => {
    const task = capitalized(passage.replace(SUGGESTS, ''));
    const asks = isTask(task);
    const text = tidy(asks ? task.replace(/ ?\?$/, '') : passage, LENGTH.request);
    const form = asks && ABOUT_THE_BRANCH.test(text) ? Math.max(0, plainness(text)) : plainness(text);
    const faults = Number(!passage.startsWith(first)) * 0.7 + Number(leadsIn(passage)) * 0.7;
    return text ? { text, form: form + (asks ? 0.8 : 0) - faults } : [];
  });
}

export function titleOfPlan(plan: string): Wording[] {
  const title = HEADING.exec(plan.split('\n', 4).find((line) => HEADING.test(line)) ?? '')?.[2] ?? '';
  return isVague(title)
    ? []
    : [{ text: tidy(title.replace(/^(?:\w+ )?plan: /i, ''), LENGTH.request), form: WRITTEN, role: 'title' }];
}

/** Sentences on one line. One that ended at a line break gets a mark. */
function runOf(sentences: string[]): string {
  return sentences.reduce((run, sentence) => `${run}${/[.:?!,]$/.test(run) ? '' : ';'} ${sentence}`);
}

/** Whether a prompt only sets off a review, hands over a reviewer's remark, or asks for the checks to be mended. */
export function isUpkeep(prompt: string): boolean {
  return UPKEEP.test(head(prompt, 200)) || /\b(?:Low|Medium|High) Severity/.test(prompt);
}

export function isTask(request: string): boolean {
  return (TASK.test(request) && !/^explain/i.test(request)) || ALSO_A_TASK.test(request);
}

/** A model or the user has written a title to stand alone. The local observer has only quoted. */
export function isQuoting({ author, edited }: Memory): boolean {
  return author === 'local' && !edited;
}

function isNumbered(statement: string, reply: string): boolean {
  const word = /^\p{L}+ \p{L}+/u.exec(statement)?.[0];
  return word !== undefined && new RegExp(String.raw`\d\.[ *]+${word}`).test(reply);
}

/** A sentence of the agent's without its trimmings. Undefined if it is not whole without what came after it. */
function claimIn(kind: Statement['kind'], sentence: string): string | undefined {
  const bare = sentence.replace(SPEAKER, '').replace(LABEL, '').replace(LABEL, '').replace(PLACE, '');
  // Where a block of code was left out, the sentence after it hangs on the colon.
  const [first = '', rest] = bare.split(/(?<=^.{25,}): (?=[\p{Lu}`])/u);
  const claim = first.replace(LEADS_ON, '').replace(/[.!]$/, '');
  const isCut = kind !== 'heading' && (leadsIn(first) || rest !== undefined);
  const isWhole = !UNFINISHED.test(claim) && !isQuestion(claim) && (!isCut || DEED.test(claim) || OUTCOME.test(claim));
  return isWhole ? tidy(claim, LENGTH.account) : undefined;
}

/** A long one is cut at a word, and never silently at a clause, which may leave a condition without its result. */
function tidy(sentence: string, length: number): string {
  const line = titleOf(sentence.replace(PLACE, '').replace(FOLDERS, ''), 4 * length);
  return line.length <= length ? line : `${head(line, length - 1).replace(/[,;:]? \S{0,25}$/, '')}…`;
}

/** 0 for a line in plain words that needs nothing around it, and less for any other. */
function plainness(line: string): number {
  if (isVague(line)) return -6;
  const prose = line.replace(CODE, '');
  return (
    (Math.min(subjectOf(prose).length, 4) - 4) * 0.3 -
    2.5 * (1 - prose.length / line.length) -
    Number(PASTED_OUTPUT.test(line)) * 3 -
    Number(POINTS_ELSEWHERE.test(line)) * 1.3 -
    Number(CHORE.test(line)) * 0.7 -
    Number(ABOUT_TESTS.test(line)) * 0.4 -
    Number(line.endsWith('…')) * 0.5
  );
}
