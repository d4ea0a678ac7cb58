import { expect, test } from 'vitest';
import { WEEK } from '../../e2e/recorded/week.ts';
import { idsIn } from '../../e2e/support/hook.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { DAY } from '../core/clock.ts';
import recorded from '../../e2e/recorded/week-replies.json' with { type: 'json' };

test("after a week of a model's own replies, the agent is told what is true", { timeout: 120_000 }, async () => {
  const { work, ask, start, prompt, read, clock, sandbox } = await testRecall();
  const replies = structuredClone(recorded);
  sandbox.model.respond = ({ task }) => {
    const reply = replies[task!.kind as 'extract' | 'summarize' | 'audit'].shift()!;
    // Ids depend on which of a turn's two calls ends first, so a verdict finds its memory by the title.
    const idOf = (id: string) =>
      task!.text.split(`">${recorded.titles[id as keyof typeof recorded.titles]}`)[0]!.match(/\d+$/);
    return reply.replace(/(?<=of=")\d+/g, (id) => idOf(id)![0]);
  };
  const observer = { kind: 'openai', baseUrl: `${sandbox.model.url}/v1`, model: 'recorded' } as const;
  await ask('settings.update', { patch: { observer } });
  for (const [day, turns] of WEEK.entries()) {
    clock.advance(DAY);
    for (const turn of turns) await work(turn, { session_id: `day${day}` });
  }
  expect([replies.extract, replies.summarize, replies.audit, await ask('jobs.failures', {})]).toEqual([[], [], [], []]);

  const opening = await start({ session_id: 'a' });
  expect(opening.match(/#\d+ rule, .*/g)).toEqual([
    expect.stringContaining('“I want every migration in this repo to come with a down script'),
  ]);
  expect(opening).not.toMatch(/curl|not change any code|QR code is not/);

  const holds = await prompt('How do seat holds expire?', { session_id: 'b' });
  expect(idsIn(holds)).toHaveLength(1);
  expect(holds).toContain('in Postgres statt in Redis');

  const race = await prompt('A seat was booked twice', { session_id: 'c' });
  expect(race).toContain('no unique index');
  expect(race).not.toContain('random delay added');
  expect(await read('src/ticket.ts', { session_id: 'd' })).toContain('Noto Sans');
});
