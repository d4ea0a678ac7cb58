// Which of a turn's own sentences can stand alone in a recap. The patterns only choose among quotations, and conclude nothing.
import type { Memory } from '../contract/memory.ts';
import { isQuestion, leadsIn, statementsOf, titleOf } from '../observer/local/prose.ts';
import { isVague, requestOf } from '../observer/local/request.ts';
import { subjectOf } from '../recall/subject.ts';
import { commitsIn } from '../tool-calls/facts.ts';

export interface Wording {
  text: string;
  /** The words are the user's. */
  asked: boolean;
  /** Above zero, it can be understood without its conversation. */
  clarity: number;
}

const LENGTH = 120;
const STATEMENTS_READ = 8;

const SPEAKER =
  /^(?:i|we)(?:['’]ve| have)? (?:(?:successfully|now|just|also) )*|^successfully |^(?:the )?(?:fix|changes?|solution|summary|result|after): /i;
const DEED = /^(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b (?!on\b|to\b|by\b)/i;
const OUTCOME = /\b(?:now|no longer|ha(?:s|ve) been)\b/i;
const DANGLES = /(?: so that it now| (?:by|to|with|that|covering|as follows|the following\b.*))?[:：]$/;
/** Line numbers and a file in brackets mean little a week later. */
const PLACE =
  / \((?:`?[\w./-]+\.\w+(?::[\d, -]+)?`?|lines? [\d, -]+)\)|(?<=\.\w{1,4}):\d[\d,-]*| (?:at|on|in) lines? \d[\d,-]*/g;
/** A folder says less than the file's name, and takes the room. */
const FOLDERS = /(?<=^|[\s`(@])@?\/?(?:[\w.-]+\/){2,}(?=[\w-]+\.\w)/g;
const POINTS_ELSEWHERE =
  /^(?:it|this|that|these|they|both|also|here|there|and|but|so|yes|no|you|your|if|when|before|the (?:fix|test|change|issue|code|output)s?)\b/i;
const ONLY_CHECKS = /\b(?:pass(?:es|ed|ing)?|lint(?:er|ing)?|compiles?|imports?|comments?|coverage)\b/i;
const ABOUT_TESTS = /\b(?:tests?\b|Test[A-Z])|_test\./;
const CODE = /`[^`]*`|\S*(?:\w[._/]\w|[a-z][A-Z]|\(\)|[={}<>|])\S*/g;

/** The clearest words for what a turn changed. `theme` says how central each term is to the work around it, from 0 to 1. */
export function wordingOfChange(turn: Memory, theme: (term: string) => number): Wording {
  if (!isQuoting(turn)) return { text: turn.title, asked: false, clarity: 5 };
  const commit = commitsIn(turn).at(-1);
  if (commit) return { text: commit.subject, asked: false, clarity: 3 };
  const said = statementsOf(turn.narrative)
    .slice(0, STATEMENTS_READ)
    .filter(({ text }) => !isQuestion(text))
    .map(({ kind, text }, index): Wording => {
      const line = tidy(text.replace(SPEAKER, '').replace(DANGLES, ''));
      const isDeed = DEED.test(line);
      const form = (isDeed ? 2 : OUTCOME.test(line) ? 1.5 : -1) - (leadsIn(text) && !isDeed ? 2 : 0);
      return {
        text: line,
        asked: false,
        clarity: clarityOf(line, theme) + form - index * 0.2 - (kind === 'item' ? 0.5 : 0),
      };
    });
  const request = wordingOfRequest(turn, theme);
  return [...said, request].reduce((best, other) => (other.clarity > best.clarity ? other : best));
}

/** For a turn that changed nothing, what was asked says most. */
export function wordingOfRequest(turn: Memory, theme: (term: string) => number): Wording {
  if (!isQuoting(turn)) return { text: turn.title, asked: false, clarity: 5 };
  const text = tidy(requestOf([turn.sections?.request ?? '']).headline);
  if (!text) return { text: turn.title, asked: false, clarity: -5 };
  return { text, asked: true, clarity: clarityOf(text, theme) };
}

/** A model or the user has written a title to stand alone. The local observer has only quoted. */
function isQuoting({ author, edited }: Memory): boolean {
  return author === 'local' && !edited;
}

function tidy(sentence: string): string {
  return titleOf(sentence.replace(PLACE, '').replace(FOLDERS, ''), LENGTH);
}

function clarityOf(line: string, theme: (term: string) => number): number {
  if (isVague(line)) return -5;
  const prose = line.replace(CODE, '');
  const central = subjectOf(line)
    .map(theme)
    .sort((a, b) => b - a)
    .slice(0, 3)
    .reduce((sum, share) => sum + share, 0);
  return (
    central +
    Math.min(subjectOf(prose).length, 5) * 0.4 -
    3 * (1 - prose.length / line.length) -
    Number(POINTS_ELSEWHERE.test(line)) * 1.5 -
    Number(ONLY_CHECKS.test(line)) * 1.5 -
    Number(ABOUT_TESTS.test(line)) * 0.7 -
    Number(line.endsWith('…')) * 0.7
  );
}
