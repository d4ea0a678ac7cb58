import { posix } from 'node:path';

import type { ParsedObservation, TurnMaterial } from '../task/types.ts';
import { changesOf, type Change } from './changes.ts';
import { choiceOf, conceptsOf } from './choice.ts';
import type { Failure } from './failures.ts';
import { gistOf } from './gist.ts';
import { passageOf, quoted, titleOf } from './prose.ts';
import { causesOf } from './reply.ts';
import { typedSentences } from './request.ts';
import { decidedIn, settledBy, statedIn } from './rules.ts';
import { checksOf, fixTitleOf, headlineOf, storyOf, typeOf, workOf, type Work } from './work.ts';

/** Opens the last paragraph of a change's narrative. */
export const ASKED = 'Asked: ';

const ASKS_WHY =
  /\b(?:why|cause|debug|investigate|diagnose|wrong|fail\w*|broken|crash\w*|warum|por qué|pourquoi)|почему|为什么|なぜ|原因|왜/i;
const CHANGES_PROJECT =
  /\b(?:(?:npm|pnpm|yarn|bun|uv|cargo|poetry) (?:add|remove|uninstall|install|i)(?: -\S+)* [a-z@]|go get |git (?:mv|rm|revert) )/;
const MANIFEST =
  /(?:package\.json|pyproject\.toml|requirements\.txt|Cargo\.toml|go\.mod|Gemfile|pom\.xml|composer\.json)$/;
const TEST_FILE = /(?:^|[/._-])(?:tests?|specs?)[/._-]/;
const NO_CONCEPT = /^(?:(?:index|main|mod|utils?|package|readme)$|__|\.|test)/i;
const MAX_FILES = 50;
const MAX_GISTS = 6;

export function extractLocally(material: TurnMaterial): ParsedObservation[] {
  const { root, prompts, otherPrompts, calls, earlierCalls, reply } = material;
  const work = workOf(material, [...otherPrompts, ...prompts], [...earlierCalls, ...calls]);
  const isOwn = (index: number): boolean => index >= earlierCalls.length;
  const rulings = [
    ...statedIn(otherPrompts.length > 0 ? prompts.flatMap(typedSentences) : work.request.sentences),
    ...calls.flatMap(settledBy),
    ...decidedIn(work.reply),
  ];
  const mended = work.failures.filter(({ fix }) => fix && isOwn(fix.worked.index));
  const changed =
    (work.changes.length > 0 && (Boolean(reply) || changesOf(calls, root).length > 0)) ||
    work.commands.some(
      ({ index, failed, line }) => isOwn(index) && !failed && CHANGES_PROJECT.test(line) && mended.length === 0,
    );
  if (!changed) return [...rulings, ...findingOf(work), ...mended.flatMap(lessonOf)];

  const main = changeOf(work);
  // A bug fix is its failures' story already, and a slip in a test or in a file that this turn wrote is only a detail.
  const isMinor = ({ path }: Change): boolean =>
    TEST_FILE.test(path) || work.changes.some((change) => change.written && change.path === path);
  const isDetail = ({ fix }: Failure): boolean =>
    fix !== undefined && fix.changes.length > 0 && (main.type === 'bugfix' || fix.changes.every(isMinor));
  main.facts.unshift(...work.failures.filter(isDetail).map(storyOf));
  const lessons = mended.filter((failure) => !isDetail(failure)).flatMap(lessonOf);

  // Work that only carries out a decision goes out of date with it, so the two are one memory.
  const decision = rulings.find(({ type, title }) => type === 'decision' && title === titleOf(work.request.headline));
  const swap = work.changes.some(({ path }) => MANIFEST.test(path)) ? choiceOf(main.title) : undefined;
  if (decision) Object.assign(main, { type: 'decision', title: decision.title, concepts: decision.concepts });
  else if (swap?.dropped) Object.assign(main, { type: 'decision', concepts: conceptsOf(swap) });
  return [...rulings.filter((ruling) => ruling !== decision), main, ...lessons];
}

function changeOf(work: Work): ParsedObservation {
  const { request, reply, changes, commands } = work;
  const steps = commands.filter(({ failed, line }) => !failed && CHANGES_PROJECT.test(line)).slice(0, 3);
  const title = headlineOf(work) || titleOf(`Ran ${steps[0]?.line}`);
  const account = passageOf(reply.account, 700);
  const checks = checksOf(work);
  const { facts, concepts, files } = evidenceOf(changes);
  const type = typeOf(work, title);
  return {
    type,
    title,
    narrative: [account, request.text && ASKED + request.text].filter(Boolean).join('\n\n') || title,
    facts: [
      ...(type === 'bugfix' ? causesOf(reply) : []).filter((cause) => !account.includes(cause)).slice(0, 2),
      ...facts,
      ...steps.map(({ line }) => `Ran ${quoted(line)}`),
      ...(checks.length > 0 ? [`Passed: ${checks.join(', ')}`] : []),
    ],
    concepts,
    files,
  };
}

function evidenceOf(changes: Change[]): Pick<ParsedObservation, 'facts' | 'concepts' | 'files'> {
  const gists = changes.slice(0, MAX_GISTS).map(gistOf);
  const modules = changes.slice(0, 2).map(({ path }) => posix.parse(path).name);
  const names = [...modules, ...gists.flatMap((gist) => gist.names)].filter(
    (name) => name.length <= 60 && !NO_CONCEPT.test(name),
  );
  return {
    facts: gists.map(({ text }) => text),
    concepts: [...new Set(names)].slice(0, 4),
    files: changes.slice(0, MAX_FILES).map(({ path }) => path),
  };
}

/** A command that worked on a plain retry teaches nothing. */
function lessonOf(failure: Failure): ParsedObservation[] {
  const { command, fix } = failure;
  if (!fix) return [];
  const narrative = storyOf(failure);
  if (fix.changes.length > 0)
    return [{ type: 'bugfix', title: fixTitleOf(failure), narrative, ...evidenceOf(fix.changes) }];
  const step = fix.steps.find(({ purpose }) => purpose === 'install') ?? fix.steps.at(-1);
  const remedy =
    fix.worked.line !== command.line
      ? `; ${quoted(fix.worked.line, 60)} works`
      : step && ` until ${quoted(step.line, 60)} is run`;
  if (!remedy) return [];
  const title = `${quoted(command.line, 50)} fails${remedy}`;
  return [{ type: 'gotcha', title, narrative, facts: [], concepts: [command.program], files: [] }];
}

/** A turn that changed nothing is worth a memory if it found out why something happens. */
function findingOf({ request, reply }: Work): ParsedObservation[] {
  const [cause, ...others] = ASKS_WHY.test(request.text) ? causesOf(reply) : [];
  if (!cause) return [];
  const account = passageOf(reply.account, 700);
  const named = cause.replace(
    /^(?:the )?(?:root |real |actual )?(?:cause|problem|issue|reason)(?: (?:is|was)(?: that)?|:) /i,
    '',
  );
  return [
    {
      type: 'discovery',
      title: titleOf(named),
      narrative: `${account}\n\n${ASKED}${request.text}`,
      facts: [cause, ...others].filter((other) => !account.includes(other)).slice(0, 2),
      concepts: [...new Set(cause.match(/(?<=`)[\w.]{3,40}(?=(?:\(\))?`)/g))].slice(0, 4),
      files: [],
    },
  ];
}
