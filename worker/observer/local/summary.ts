import { head, oneLine } from '../../text/text.ts';
import { isCheck } from '../../tool-calls/commands.ts';
import type { ParsedSummary, TurnMaterial } from '../task/types.ts';
import { isQuestion, listOf, passageOf, quoted, titleOf } from './prose.ts';
import { causesOf } from './reply.ts';
import { isVague } from './request.ts';
import { statedIn } from './rules.ts';
import { openTodos } from './todos.ts';
import { checksOf, headlineOf, storyOf, workOf } from './work.ts';

const COMMITTED = /^\[[^\]\n]{1,200} ([\da-f]{7,12})\] (.+)/m;
const MAX_NEXT_STEPS = 6;

export function summarizeLocally(material: TurnMaterial): ParsedSummary {
  const work = workOf(material, material.prompts, material.calls);
  const { request, reply, changes, commands, failures } = work;
  // Where nothing changed, the answer is all that the turn leaves behind.
  const account = passageOf(reply.account, changes.length > 0 ? 400 : 1000);
  const todos = openTodos(material.calls);
  const vague = isVague(request.headline);
  const answered = Boolean(material.reply) || material.calls.some((call) => !call.neverRan);
  const idle = changes.length + commands.length + todos.length + reply.nextSteps.length === 0;
  if (idle && isVague(account) && (vague || !answered))
    return { skipped: true, reason: 'Nothing was done or found out.' };
  // Unlike the rule's own memory, a summary would stay current after the rule was reversed.
  if (idle && account.length < 150 && request.sentences.length <= 2 && statedIn(request.sentences).length > 0)
    return { skipped: true, reason: 'The turn only stated a rule or a choice.' };

  const checks = checksOf(work);
  const ran = [...new Set(commands.filter(({ failed }) => !failed).map(({ line }) => line))].slice(-3);
  const outcome = [
    material.reply ? account : 'The turn ended without a reply.',
    changes.length > 0 &&
      `Changed ${listOf(
        changes.map(({ path }) => path),
        6,
      )}.`,
    checks.length > 0
      ? `Passed: ${checks.join(', ')}.`
      : !account && ran.length > 0 && `Ran ${ran.map((line) => quoted(line)).join(', ')}.`,
    ...commands
      .flatMap(({ call, line }) => {
        const [, hash, subject = ''] = (line.includes('git commit') && COMMITTED.exec(head(call.output, 4000))) || [];
        return hash ? `Committed ${hash}: ${oneLine(subject, 120)}` : [];
      })
      .slice(-3),
  ];
  const open = failures.filter(({ fix }) => !fix);
  const nextSteps = [
    ...todos,
    ...reply.nextSteps.map((step) => oneLine(step, 300)),
    ...open
      .filter(({ command }) => isCheck(command))
      .map(({ command }) => `${quoted(command.line)} failed when it was last run.`),
  ];
  return {
    skipped: false,
    request:
      ((vague || (changes.length > 0 && isQuestion(request.headline))) && headlineOf(work)) ||
      titleOf(request.headline, 120) ||
      titleOf(commands[0]?.line ?? todos[0] ?? account) ||
      'Untitled turn',
    completed: outcome.filter(Boolean).join('\n') || oneLine(material.reply ?? '', 200),
    investigated: '',
    learned: [
      ...(changes.length > 0 ? causesOf(reply) : []).filter((cause) => !account.includes(cause)).slice(0, 2),
      ...failures
        .filter(({ fix }) => fix)
        .slice(0, 3)
        .map(storyOf),
    ].join('\n'),
    nextSteps: [...new Set(nextSteps)].slice(0, MAX_NEXT_STEPS).join('\n'),
    notes: open.slice(0, 3).map(storyOf).join('\n'),
  };
}
