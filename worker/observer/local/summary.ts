import { statedRules } from '../../memory/rule-wording.ts';
import { oneLine } from '../../text/text.ts';
import type { ParsedSummary, TurnMaterial } from '../task/types.ts';
import type { Deeds } from './deeds.ts';
import { passageOf } from './prose.ts';
import { readReply } from './reply.ts';
import { isVague, requestOf } from './request.ts';
import { titleOfTurn } from './title.ts';
import { openTodos } from './todos.ts';

export const NO_REPLY = 'The turn ended without a reply.';
const MAX_NEXT_STEPS = 6;
/** Where nothing changed, the answer is all that the turn leaves behind. */
const ACCOUNT = { afterChanges: 1200, answer: 2500 };

/** A turn's one record: its request and its outcome in their own words. It concludes nothing. */
export function summarizeLocally(material: TurnMaterial, deeds: Deeds): ParsedSummary {
  const request = requestOf(material.prompts);
  const reply = readReply(material.reply ?? '');
  const account = passageOf(reply.account, deeds.files.length > 0 ? ACCOUNT.afterChanges : ACCOUNT.answer);
  const nextSteps = [
    ...openTodos(material.calls),
    ...reply.nextSteps.map((step) => oneLine(step, 300)),
    ...deeds.failing,
  ];
  const idle = deeds.files.length + deeds.facts.length + nextSteps.length === 0;
  const answered = Boolean(material.reply) || material.calls.some((call) => !call.neverRan);
  if (idle && isVague(account) && (isVague(request.headline) || !answered))
    return { skipped: true, reason: 'Nothing was done or found out.' };
  if (deeds.files.length === 0 && material.prompts[0]?.startsWith('/cairn:'))
    return { skipped: true, reason: 'The turn only used memory.' };
  if (idle && account.length < 200 && material.prompts.some((prompt) => statedRules(prompt).length > 0))
    return { skipped: true, reason: 'The turn only stated a rule, which is a memory of its own.' };
  return {
    skipped: false,
    title: titleOfTurn(request, reply, deeds),
    request: request.text,
    completed: account || oneLine(material.reply ?? '', 200) || NO_REPLY,
    investigated: '',
    learned: '',
    nextSteps: [...new Set(nextSteps)].slice(0, MAX_NEXT_STEPS).join('\n'),
    notes: '',
  };
}
