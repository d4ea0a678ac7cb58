import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { reservationFor } from '../observer/call/model.ts';
import { summaryPrompt } from '../observer/task/prompts.ts';
import { parseReply } from '../pipeline/task.ts';
import { bookCall } from '../usage/ledger.ts';
import { ModelCall } from './call.ts';

/** Has the chosen model summarize a made-up turn. The call goes into the ledger like any other. */
export async function tryObserver(core: Core): Promise<{ model: string; ms: number }> {
  if (core.settings.observer.kind === 'local') return { model: 'local', ms: 0 };
  const prompt = summaryPrompt({
    root: '',
    prompts: ['Rename the build script to compile.'],
    otherPrompts: [],
    calls: [],
    earlierCalls: [],
    reply: 'Renamed it in package.json.',
  });
  const start = core.clock.now();
  const call = new ModelCall(core, bookCall(core, 'test', reservationFor(prompt)), prompt);
  const reply = await call.reply;
  if (!reply?.ok) throw new Refusal(reply?.reason);
  const parsed = parseReply(reply.text, 'summary');
  if (!parsed.valid)
    throw new Refusal(`The model answered, but not in the form that Cairn asks for (${parsed.reason}).`);
  return { model: call.usage?.model ?? 'an unnamed model', ms: core.clock.now() - start };
}
