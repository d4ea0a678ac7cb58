import type { ToolCall } from '../../tool-calls/call.ts';
import { commandsOf, isCheck, type Command } from '../../tool-calls/commands.ts';
import type { MemoryType } from '../../contract/memory.ts';
import { oneLine } from '../../text/text.ts';
import type { TurnMaterial } from '../task/types.ts';
import { changesOf, fileNames, type Change } from './changes.ts';
import { failuresOf, type Failure } from './failures.ts';
import { isQuestion, leadsIn, quoted, sentencesOf, titleOf } from './prose.ts';
import { readReply, type Reply } from './reply.ts';
import { isVague, requestOf, type Request } from './request.ts';

/** A turn, read once for whatever is then written about it. */
export interface Work {
  request: Request;
  reply: Reply;
  changes: Change[];
  commands: Command[];
  failures: Failure[];
}

const SPEAKER = /^(?:i|we)(?:['’]ve| have)? (?:(?:successfully|now|just|also) )*|^successfully /i;
const DEED = /^(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b (?!on\b|to\b)/i;
const DONE = /\b(?:ha(?:s|ve) been|was|were) \w+ed (?:to|by|with|so|from|in)\b/;
const DANGLES = /(?: so that it now| (?:by|to|with|that|as follows|the following\b.*))?[:：]$/;
const NAMES_CODE = /\w[._/]\w|[a-z][A-Z]|\(\)/;

/** A title would have to cut it short. */
const LONG_REQUEST = 120;

const TYPE_WORDS: [MemoryType, RegExp][] = [
  ['feature', /^(?:add|implement|creat|buil[dt]|introduc|support|writ|wrote)/i],
  ['refactor', /^(?:refactor|renam|extract|mov(?:e|ing)|simplif|clean|split|reorgani|dedup|reus)/i],
  [
    'bugfix',
    /\b(?:fix|bug|broke|crash|fail|regress|restored|resolved|wrong|(?:does|is)(?:n['’]t| not) work|beh[eo]b|fehler|arregl|corrig)|исправ|ошибк|修复|修正|バグ|버그/i,
  ],
  ['refactor', /\b(?:refactor|simplif)|重构|リファクタ/i],
  ['feature', /\b(?:add(?:ed)?|implemented|hinzu\w*|añad\w*|ajout\w*)\b|добав|添加|新增|实现|追加|実装|추가/i],
];

export function workOf({ root, reply }: TurnMaterial, prompts: string[], calls: ToolCall[]): Work {
  const commands = commandsOf(calls, root);
  return {
    request: requestOf(prompts),
    reply: readReply(reply ?? ''),
    changes: changesOf(calls, root),
    commands,
    failures: failuresOf(commands, calls, root),
  };
}

/** The agent's word for what it did is best, then the user's for what they wanted, then what was seen to happen. */
export function headlineOf({ request, reply, changes, failures }: Work): string {
  const opening = reply.account
    .slice(0, 4)
    .filter(({ kind }) => kind !== 'heading')
    .map(({ kind, text }) => ({ kind, text: (sentencesOf(text)[0] ?? '').replace(SPEAKER, '') }));
  const deed = opening.find(({ kind, text }) => kind === 'sentence' && DEED.test(text));
  const candidates = [
    deed && (!leadsIn(deed.text) || deed.text.length > 50) ? deed.text : '',
    opening.find(({ kind, text }) => kind === 'sentence' && DONE.test(text))?.text ?? '',
    isQuestion(request.headline) || request.headline.length > LONG_REQUEST ? '' : request.headline,
    ...opening.map(({ text }) => text),
    request.headline,
  ];
  const best = candidates.find((text) => text && !isVague(text));
  if (!best) {
    const mended = failures.find(({ fix }) => fix?.changes.length);
    if (mended) return fixTitleOf(mended);
    return changes.length > 0 ? titleOf(`Changed ${fileNames(changes, 3)}`) : '';
  }
  const title = titleOf(best.replace(DANGLES, ''));
  const needsPlace = changes.length > 0 && title.length < 60 && !NAMES_CODE.test(title);
  return needsPlace ? `${title} (${oneLine(fileNames(changes, 2), 60)})` : title;
}

export function typeOf({ request, reply, changes }: Work, headline: string): MemoryType {
  for (const text of [request.headline, headline, reply.account[0]?.text ?? '']) {
    const type = TYPE_WORDS.find(([, words]) => words.test(text))?.[0];
    if (type) return type;
  }
  return changes.length > 0 && changes.every(({ written }) => written) ? 'feature' : 'change';
}

/** The checks whose last run passed. */
export function checksOf({ commands }: Work): string[] {
  const last = new Map(commands.filter(isCheck).map((command) => [command.program, command]));
  return [...last.values()]
    .filter(({ failed }) => !failed)
    .slice(0, 3)
    .map(({ line }) => quoted(line));
}

/** The command, its error line and the fix, in one sentence. */
export function storyOf({ command, error, fix }: Failure): string {
  const failed = `${quoted(command.line)} failed with "${error}"`;
  if (!fix) return `${failed}.`;
  const after = [
    ...(fix.changes.length > 0 ? [`changing ${fileNames(fix.changes, 3)}`] : []),
    ...fix.steps.slice(-2).map(({ line }) => `running ${quoted(line)}`),
  ].join(' and ');
  const outcome = fix.worked.line === command.line ? 'It passed' : `${quoted(fix.worked.line)} worked`;
  return `${failed}. ${outcome} ${after ? `after ${after}` : fix.worked.line === command.line ? 'later' : 'instead'}.`;
}

export function fixTitleOf({ command, error, fix }: Failure): string {
  const complaint = error.replace(/^(?:FAILED )?(?:\S+::|\S+[:(]\d+\S* (?:- )?)/, '');
  return titleOf(`Fixed a failing ${command.program} in ${fileNames(fix?.changes.slice(0, 1) ?? [], 1)}: ${complaint}`);
}
