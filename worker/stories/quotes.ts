// The passages of a turn that a recap could quote, each cut so that it is whole.
import type { Memory } from '../contract/memory.ts';
import { capitalized, isQuestion, leadsIn, type Statement } from '../observer/local/prose.ts';
import { readReply } from '../observer/local/reply.ts';
import { isVague, requestOf, TASK, typedSentences } from '../observer/local/request.ts';
import { HEADING } from '../text/markdown.ts';
import { head, oneLine } from '../text/text.ts';
import type { Work } from './work.ts';

export interface Quote {
  turn: Work;
  text: string;
  /**
   * A `request` is the user's. A `heading`, `sentence` or `item` starts a passage of the reply. A `title` was
   * written for a conversation or a plan, and a `summary` for the turn, by a model or the user.
   */
  source: 'request' | Statement['kind'] | 'title' | 'summary';
  /** Where in its prompt or reply it starts, and how many statements it joins. */
  place: number;
  statements: number;
}

const LENGTH = 220;
/** Of a reply. */
const READ = { characters: 8000, statements: 24 };

const SPEAKER =
  /^(?:(?:but|so|and),? (?!that))?(?:(?:i|we)(?:['’]ve| have)?:? (?:now )?(?=\w+(?:ed|de|lt|ly|ote)\b|set |split |put ))?(?:(?:successfully|just|also) )*/i;
/** What only says which kind of statement follows, or which file or point of a list it is about. */
const LABEL =
  /^(?:(?:(?:the|critical|key|final) )?(?:fix|changes?(?: made)?|solution|summary|result|changed behaviou?r|file)|(?:item|option|p\d|fix|issue) #?\d+(?: \w+)?|\d+\.|`?[\w./-]+\.\w+`?)(?::| [-—]) /i;
/** Line numbers and a file in brackets mean little a week later. A version, or the port of a host, does mean something. */
const PLACE =
  / \((?:in )?(?:`?[\w./-]+\.[a-zA-Z]\w*`?(?::[\d, -]+)?`?|lines? ~?[\d, -]+)\)|(?<=\.(?!(?:com|org|net|io|dev|app):)[a-z]\w{0,3}):\d[\d,-]*| (?:at|on|in) lines? \d[\d,-]*/g;
/** A folder says less than the file's name, and takes the room. Without a file, only its start tells a path from a route. */
const FOLDERS =
  /(?<=^|[\s`(])(?:@?[~.]?\/?(?:[\w.-]+\/){2,}(?=[\w-]+\.\w)|(?=~|\/(?:Users|home|private|tmp|var)\/)~?\/(?:[\w.-]+\/){3,})(\w[\w.-]*\w|\w)/g;
/** A block of code that ended a sentence. */
const CODE_BLOCK = /: `[^`]{60,}`\.?$/;
/** The end of a sentence that led to a list or a block of code. */
const LEADS_ON =
  /(?: (?:so that it now|(?:by|to|with|that|which|covering|as follows)(?: \w+s)?|the following\b.*))?[:：]$/;
const UNFINISHED =
  /\b(?:shows?|be|like|looks?|is|are|has|will|now|see|creates|includes?|uses|says|reads|explains|describes|with|if|when|for|because|both(?: \w+)?)$|^now (?:when|if)\b[^,]*$/i;
const ONLY_A_SIGNPOST =
  /^(?:how|what|why)\b.{0,25}$|^(?:\w+ )?(?:summary|changes|behaviou?r|logic|implementation|solution|fix|notes|details|status)(?: made)?:?$/i;
const ONLY_A_FILE = /^(?:(?:new )?file:? |in |changes (?:made )?to )?`?[\w./-]+\.\w+`?(?: changes)?:?$/i;
/** Between words, `>` compares them or leads through a menu. */
const PASTED_LINE = /(?:(?:^|(?<=:) |  )>|^[ \t]*\$|(?:^|\s)[❯⏺⎿•⨯])\s.*|\b(?:Low|Medium|High) Severity/gm;
const RUN_UP = /^(?:sorry, (?:my point is: )?|(?:or better|(?:\w+ ){0,3}(?:question|thing|modification)): )/i;
/** "Should we" is not among them: it may well be answered with no. */
const SUGGESTS = /^(?:can|could) we (?:also |maybe |just |now )*/i;

/** A model or the user has written a title to stand alone. The local observer has only quoted. */
export function isQuoting({ author, edited }: Memory): boolean {
  return author === 'local' && !edited;
}

export function isAccount({ source }: Quote): boolean {
  return source === 'heading' || source === 'sentence' || source === 'item';
}

/** `plan` is one that the turn wrote down, and `title` its conversation's. */
export function quotesOf(turn: Work, reply: string, { plan = '', title }: { plan?: string; title?: string }): Quote[] {
  const written = (source: Quote['source'], text: string | undefined): Quote[] =>
    text ? [{ turn, text: oneLine(text, LENGTH), source, place: 0, statements: 1 }] : [];
  if (!isQuoting(turn)) return written('summary', turn.title);
  const handedOver = titleOfPlan(turn.prompt);
  const quotes = [
    ...(handedOver ? [] : requestsOf(turn)),
    ...accountsOf(turn, reply),
    ...written('title', handedOver ?? titleOfPlan(plan)),
    ...written('title', title),
  ];
  return [...new Map(quotes.filter(({ text }) => !isVague(text)).map((quote) => [quote.text, quote])).values()];
}

/** The start of the prompt, short and long, and the sentence that names its task. */
function requestsOf(turn: Work): Quote[] {
  const prompt = turn.prompt.replace(PASTED_LINE, '');
  const sentences = typedSentences(prompt).slice(0, 6);
  const quote = (parts: string[], place: number): Quote => {
    const [first = '', ...rest] = parts;
    const task = capitalized(first.replace(RUN_UP, '').replace(SUGGESTS, ''));
    const isTask = TASK.test(task);
    const text = cut(joined([isTask ? task.replace(/ ?\?$/, '.') : first.replace(RUN_UP, ''), ...rest].map(trimmed)));
    return { turn, text, source: 'request', place, statements: parts.length };
  };
  const { headline } = requestOf([prompt]);
  return [quote([headline], 1), quote(fitting(sentences), 0), quote(sentences.slice(0, 1), 0)];
}

/** Each statement with those that complete it: a heading's or a lead-in's list, or a short sentence's next. */
function accountsOf(turn: Work, reply: string): Quote[] {
  const statements = readReply(head(reply, READ.characters))
    .account.slice(0, READ.statements)
    .map(({ kind, text }) => ({
      kind,
      text: trimmed(text).replace(LABEL, '').replace(LABEL, '').replace(SPEAKER, ''),
      endsInCode: CODE_BLOCK.test(text),
    }))
    .filter(({ text }) => !ONLY_A_FILE.test(text) && !isQuestion(text));
  return statements.flatMap(({ kind, text, endsInCode }, place) => {
    const opensList = kind === 'heading' || leadsIn(text);
    const after = endsInCode || (kind === 'item' && !opensList) ? [] : statements.slice(place + 1);
    const followers = opensList && after[0]?.kind === 'item' ? 'item' : 'sentence';
    const end = after.findIndex((next) => next.kind !== followers || leadsIn(next.text));
    const rest = after.slice(0, end === -1 ? undefined : end).map((next) => next.text);
    const isSignpost = opensList && ONLY_A_SIGNPOST.test(text);
    const long = fitting(isSignpost ? rest : [opensList && !leadsIn(text) ? `${text}:` : text, ...rest]);
    const isWhole = !isSignpost && !(leadsIn(text) && UNFINISHED.test(cut(text)));
    return [...(isWhole ? [[text]] : []), ...(long.length > Number(!isSignpost) ? [long] : [])].map((parts) => ({
      turn,
      text: cut(joined(parts)),
      source: kind,
      place,
      statements: parts.length,
    }));
  });
}

function titleOfPlan(plan: string): string | undefined {
  const title = HEADING.exec(plan.split('\n', 4).find((line) => HEADING.test(line)) ?? '')?.[2];
  return title && cut(title.replace(/^(?:\w+ )?plan: /i, ''));
}

/** As many as fit a quote. A lead-in is never the last: what it leads to is cut instead. */
function fitting(parts: string[]): string[] {
  let length = 0;
  return parts.filter((part, index) => {
    const fits =
      length + part.length <= LENGTH || (length < LENGTH / 2 && (index === 0 || leadsIn(parts[index - 1] ?? '')));
    length = fits ? length + part.length + 2 : Infinity;
    return fits;
  });
}

/** Statements on one line. One that ended at a line break gets a mark. */
function joined(parts: string[]): string {
  return parts.reduce((run, part) => `${run}${/[.:?!,。？！：]$/.test(run) ? '' : ';'} ${part}`, '').slice(2);
}

function trimmed(text: string): string {
  const placeless = text.replace(PLACE, '');
  const paths = [...placeless.matchAll(FOLDERS)];
  // Only their folders tell two files of one name apart.
  const shortened = (path: string, name: string): string =>
    paths.some((other) => other[1] === name && other[0] !== path) ? path : name;
  return placeless.replace(FOLDERS, shortened).replace(CODE_BLOCK, ':');
}

/** A long one is cut at a word, and never silently at a clause, which may leave a condition without its result. */
function cut(passage: string): string {
  const line = capitalized(
    oneLine(passage, 2 * LENGTH)
      .replace(LEADS_ON, '')
      .replace(/[.!,;。！ ]+$/, ''),
  );
  if (line.length <= LENGTH) return line;
  const start = head(line, LENGTH - 1).replace(/[,;:]? \S{0,25}$/, '');
  return `${start}…${start.split('`').length % 2 === 0 ? '`' : ''}`;
}
