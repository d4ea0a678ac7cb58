import type { Args } from './contract/requests.ts';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CanaryWorld, type Turn } from '../e2e/support/canary-world.ts';
import { observerReply } from '../e2e/support/mock-model.ts';
import { setConnected } from './privacy/chosen-agents.ts';

/** `CAIRN_SEEDS=200` tries more. */
const SEEDS = Array.from({ length: Number(process.env.CAIRN_SEEDS ?? 4) }, (_, index) => index + 1);
const SLOW = { timeout: 120_000 };

function turnOf(word: () => string): Turn {
  return {
    prompt: `Look at ${word()}`,
    command: `make ${word()}`,
    output: `Built ${word()}`,
    reply: `Fixed ${word()}.`,
  };
}

test.for(SEEDS)('what is kept out reaches no file and no model, and the rest arrives (seed %i)', SLOW, async (seed) => {
  const world = await CanaryWorld.open(seed);
  const { random, sandbox } = world;
  const expected: string[] = [];
  const state = { paused: false, disconnected: false, excluded: false };
  const canary = (): string => world.word('canary');
  const plain = (folder = 'demo'): string => {
    if (state.paused || state.disconnected || (state.excluded && folder !== 'demo')) return canary();
    expected.push(world.word('kept'));
    return expected.at(-1) ?? '';
  };
  const hidden = (): Turn => ({
    ...turnOf(canary),
    prompt: `${random.pick(['', '[Image #1] '])}<private>${canary()}</private>`,
  });
  const change = async (key: keyof typeof state, apply: (on: boolean) => unknown): Promise<void> => {
    await world.settle();
    await apply((state[key] = !state[key]));
    await world.tick();
  };
  const pause = () => change('paused', (paused) => world.ask('capture.pause', { paused }));
  const disconnect = () =>
    change('disconnected', async (off) => setConnected((await world.launch()).core, 'claude', !off));
  const damages = [
    (line: string) => `{"type":"mode"}${line}`,
    (line: string) => `{"type":"progress","data":"cut sh${line}`,
    (line: string) => `${line.slice(0, random.int(1, line.length - 3))}\n`,
  ];

  const moves: (() => Promise<unknown>)[] = [
    () => world.play(world.talkIn('demo'), turnOf(plain), { mayMissPrompt: true }),
    () => world.play(world.talkIn('demo'), turnOf(plain), { damage: random.pick(damages.slice(0, 2)) }),
    () => world.play(world.talkIn('demo'), hidden(), { mayMissPrompt: true }),
    () => world.play(world.talkIn('demo'), hidden(), { damage: random.pick(damages) }),
    () => world.play(world.talkIn('demo'), turnOf(canary), { off: true }),
    () =>
      world.play(
        world.talkIn(random.pick(['work/secret', 'work/secret/docs'])),
        turnOf(() => plain('secret')),
      ),
    () =>
      world.play(world.talkIn('demo'), {
        prompt: `${plain()} <private>${canary()}</private>`,
        command: `API_TOKEN=${canary()}9Qz7 deploy ${plain()}`,
        output: `https://me:${canary()}@example.com ${plain()}`,
        reply: `${plain()} ghp_${canary().padEnd(36, 'a1')}`,
      }),
    () =>
      world.play(world.talkIn('demo'), {
        prompt: plain(),
        command: `cat ../work/secret/${plain('secret')}`,
        output: plain('secret'),
        reply: plain('secret'),
      }),
    pause,
    disconnect,
    () =>
      change('excluded', (on) => world.ask('settings.update', { patch: { excludedProjects: on ? ['secret'] : [] } })),
    () => world.quit(),
    () => world.launch(),
    () => world.fork(),
    () => world.import(),
  ];
  for (let move = 0; move < 60; move++) {
    await (move === 0 ? moves[0]! : random.pick(moves))();
    if (state.paused && random.next() < 0.25) await pause();
    if (state.disconnected && random.next() < 0.25) await disconnect();
  }
  await world.settle();
  expect(world.missing(expected)).toEqual([]);

  // With everything switched on again, nothing comes in late.
  await world.ask('capture.pause', { paused: false });
  setConnected((await world.launch()).core, 'claude', true);
  await world.ask('settings.update', { patch: { excludedProjects: [] } });
  await world.import();
  await world.ask('distil.start', {});
  await world.settle();
  await world.ask('export', { path: join(sandbox.data, 'export.jsonl'), format: 'jsonl' });
  expect({ stored: world.stored('canary'), sent: world.sent('canary') }).toEqual({ stored: [], sent: [] });
  expect(Math.min(expected.length, world.sent('kept').length)).toBeGreaterThan(0);
});

test.for(SEEDS)(
  'what is forgotten goes as shown, and stays out after import and restore (seed %i)',
  SLOW,
  async (seed) => {
    const world = await CanaryWorld.open(seed);
    const { random, sandbox } = world;
    const words: string[] = [];
    // The model retells whatever it is shown.
    sandbox.model.respond = (request) => {
      const said = [...new Set(request.raw.match(/word\d+x/g))].join(' ');
      return observerReply(request, `Learned of ${said}`).replace('</summary>', `<notes>${said}</notes></summary>`);
    };
    const work = async (moves: number): Promise<void> => {
      const word = (): string => (words.push(world.word('word')), words.at(-1) ?? '');
      for (let move = 0; move < moves; move++) {
        await world.play(world.talkIn(random.pick(['demo', 'shop', 'zebra-project'])), turnOf(word));
        if (random.next() < 0.15) await random.pick([() => world.fork(), () => world.quit(), () => world.launch()])();
      }
      await world.settle();
    };

    const forgotten: string[] = [];
    const forgetAsShown = async (target: Args<'forget'>): Promise<number[]> => {
      const { db } = (await world.launch()).core;
      const preview = await world.ask('forget.preview', target);
      const shown = db.values<string>(
        `SELECT body FROM pending_messages one JOIN pending_messages part USING (session_id, tool_use_id) JOIN payloads ON message_id = part.id
       WHERE one.id IN (SELECT value ->> 'id' FROM json_each(?)) OR session_id IN (SELECT value ->> 'sessionId' FROM json_each(?))`,
        JSON.stringify(preview.messages.items),
        JSON.stringify(preview.conversations.items),
      );
      const memoriesBefore = db.values<number>('SELECT id FROM memories');
      forgotten.push(...words.filter((word) => shown.join().includes(word)));

      await world.ask('forget', { ...target, shown: preview.fingerprint });
      const left = db.values<number>('SELECT id FROM memories');
      expect(new Set(memoriesBefore.filter((id) => !left.includes(id)))).toEqual(
        new Set(preview.memories.items.map(({ id }) => id)),
      );
      return preview.staying.flatMap(({ id, why }) => (why === 'same-source' ? id : []));
    };

    for (let round = 0; round < 3; round++) {
      await work(8);
      const backup = join(sandbox.home, `export-${round}.jsonl`);
      await world.ask('export', { path: backup, format: 'jsonl' });
      const { db } = (await world.launch()).core;
      const any = <Value>(query: string): Value => random.pick(db.values<Value>(query));
      const target = random.pick([
        () => ({ memoryIds: [any<number>('SELECT id FROM memories'), any<number>('SELECT id FROM memories')] }),
        () => ({ messageIds: [any<number>('SELECT message_id FROM payloads')] }),
        () => ({ sessionId: any<string>('SELECT session_id FROM turns') }),
        () => ({ projectId: any<number>('SELECT project_id FROM jobs') }),
      ])();
      // The preview names the memories that may tell of the same thing, and the user takes those too.
      const memoryIds = await forgetAsShown(target);
      if (memoryIds.length > 0) await forgetAsShown({ memoryIds });

      const sentBefore = sandbox.model.requests.length;
      await world.tick();
      await world.fork();
      await world.import();
      for (let earlier = 0; earlier <= round; earlier++)
        await world.import(join(sandbox.home, `export-${earlier}.jsonl`));
      await world.settle();
      expect(forgotten.filter((word) => world.stored(word).length > 0)).toEqual([]);
      expect(world.sent('word', sentBefore).filter((word) => forgotten.includes(word))).toEqual([]);
      expect(world.missing(words)).toEqual(words.filter((word) => forgotten.includes(word)));
      expect(db.connection.pragma('integrity_check', { simple: true })).toBe('ok');
    }
    expect(forgotten.length).toBeGreaterThan(0);
  },
);
