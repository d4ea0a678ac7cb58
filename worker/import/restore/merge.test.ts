import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualClock } from '../../../e2e/support/manual-clock.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { sweep } from '../../erase/retention.ts';
import { jsonLines } from '../../export/jsonl.ts';
import { addMemory, editMemory } from '../../memory/edit.ts';
import { deleteMemory, pinMemory, retireMemory, setRetired } from '../../memory/standing.ts';
import { ensureProject } from '../../projects/projects.ts';
import { exportImporter } from './importer.ts';

const SHOP = { path: join('/', 'work', 'shop'), name: 'shop', remote: 'example.com/acme/shop' };

const draft = (title: string) => ({
  type: 'decision' as const,
  title,
  narrative: `Because of ${title}.`,
  facts: [],
  concepts: [],
  files: [`${title}.ts`],
});

async function machine() {
  const clock = manualClock(Date.UTC(2026, 0, 1));
  const { core, sandbox } = await testCore({}, clock);
  const { db } = core;
  db.connection.pragma('synchronous = OFF');
  const { signal } = new AbortController();
  return {
    core,
    clock,
    add: (title: string, author: 'user' | 'agent' = 'agent') =>
      addMemory(core, { projectId: ensureProject(db, SHOP), sessionId: null, author, draft: draft(title) }),
    edit: (id: number, title: string) => editMemory(core, id, draft(title)),
    exported: () => [...jsonLines(db, { project: null, now: clock.now() })].join('\n'),
    take: (text: string) =>
      exportImporter.read(sandbox.write('in.jsonl', text), {
        core,
        importId: 1,
        local: true,
        folders: [],
        signal,
        progress() {},
      }),
    titles: () => db.values<string>('SELECT title FROM memories WHERE current ORDER BY title'),
    state: () =>
      db
        .sql<{ title: string }>(
          `SELECT title, narrative, facts, pinned, edited, current, (SELECT group_concat(path) FROM memory_files WHERE memory_id = id) AS files
           FROM memories WHERE deleted_at IS NULL ORDER BY 1, 2, 3, 4, 5, 6`,
        )
        .all(),
  };
}

/** Two machines that both have memory 1. */
async function pair() {
  const [a, b] = [await machine(), await machine()];
  a.add('npm');
  await b.take(a.exported());
  const pass = (time = MINUTE) => [a, b].forEach(({ clock }) => clock.advance(time));
  const swap = async () => {
    const [fromA, fromB] = [a.exported(), b.exported()];
    await a.take(fromB);
    await b.take(fromA);
    expect(a.state()).toEqual(b.state());
  };
  return { a, b, pass, swap };
}

test('each later edit, pin and retirement comes over, from a slow clock too, and an old export undoes none', async () => {
  const { a, b, swap } = await pair();
  b.clock.advance(-HOUR);
  a.edit(1, 'yarn');
  pinMemory(a.core, 1, true);
  await swap();
  const old = a.exported();
  b.edit(1, 'pnpm');
  pinMemory(b.core, 1, false);
  await swap();
  await b.take(old);
  expect(b.state()).toMatchObject([{ title: 'pnpm', files: 'pnpm.ts', pinned: 0 }]);
  setRetired(a.core, 1, true);
  await swap();
  expect(b.titles()).toEqual([]);
  setRetired(b.core, 1, false);
  await swap();
  expect(a.titles()).toEqual(['pnpm']);
});

test('a conflict keeps both edits, and one that is then deleted stays so', async () => {
  const { a, b, pass, swap } = await pair();
  a.edit(1, 'yarn');
  const old = a.exported();
  pass();
  b.edit(1, 'pnpm');
  await swap();
  expect(a.state()).toMatchObject([
    { title: 'pnpm', facts: '[]' },
    { title: 'yarn', facts: expect.stringContaining('edited on two machines') },
  ]);
  deleteMemory(b.core, 2, true);
  pass(2 * DAY);
  await sweep(b.core);
  await b.take(old);
  await swap();
  expect(a.titles()).toEqual(['pnpm']);
});

test('the same edit on both machines is no conflict', async () => {
  const { a, b, swap } = await pair();
  for (const one of [a, b]) one.edit(1, 'pnpm');
  await swap();
  expect(a.titles()).toEqual(['pnpm']);
});

test('a deletion travels after its text is gone, but takes no edit that it had not seen', async () => {
  const { a, b, pass, swap } = await pair();
  a.add('tabs');
  await swap();
  b.edit(1, 'pnpm');
  pass();
  for (const id of [1, 2]) deleteMemory(a.core, id, true);
  pass(2 * DAY);
  await sweep(a.core);
  await swap();
  expect(a.titles()).toEqual(['pnpm']);
  deleteMemory(b.core, 2, false);
  await swap();
  expect(a.titles()).toEqual(['pnpm', 'tabs']);
});

test('a memory that each machine made by itself is one, also after an edit', async () => {
  const { a, b, swap } = await pair();
  const [here, there] = [a.add('tabs'), b.add('tabs')];
  a.edit(here, 'spaces');
  await swap();
  expect(b.titles()).toEqual(['npm', 'spaces']);
  deleteMemory(b.core, there, true);
  await swap();
  expect(a.titles()).toEqual(['npm']);
});

test('two that one machine keeps apart stay apart on the other', async () => {
  const { a, b, pass } = await pair();
  const here = a.add('tabs');
  pass();
  b.add('tabs');
  setRetired(a.core, here, true);
  await b.take(a.exported());
  setRetired(a.core, here, false);
  await b.take(a.exported());
  await a.take(b.exported());
  expect(a.state()).toEqual(b.state());
});

test('a deletion reaches a memory that the other machine made by itself', async () => {
  const { a, b, pass } = await pair();
  const here = a.add('tabs');
  b.add('tabs');
  pass();
  deleteMemory(a.core, here, true);
  await b.take(a.exported());
  expect(b.titles()).toEqual(['npm']);
});

test('two stores that change memories and exchange exports in any order end alike, and lose no edit', async () => {
  const { a, b } = await pair();
  const step = fc.record({
    side: fc.constantFrom(0, 1),
    act: fc.constantFrom(
      ...(['add', 'twin', 'edit', 'edit', 'edit', 'pin', 'unpin', 'retire', 'supersede', 'revive'] as const),
      ...(['delete', 'undelete', 'sweep', 'export', 'import', 'import', 'importOld'] as const),
    ),
    nth: fc.nat(5),
    time: fc.constantFrom(0, 1, MINUTE, -HOUR),
  });

  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40, size: 'max' }), async (steps) => {
    for (const { core } of [a, b]) core.db.connection.exec('DELETE FROM memories; DELETE FROM memory_deletions');
    a.add('first');
    await b.take(a.exported());
    const sent: [string[], string[]] = [[a.exported()], [b.exported()]];
    /** The texts that nobody has edited or deleted with them in sight. */
    const owed = new Set(['first']);

    for (const [index, { side, act, nth, time }] of steps.entries()) {
      const [one, other] = side ? [b, a] : [a, b];
      const { core, clock } = one;
      const text = `text ${index}`;
      clock.advance(time);
      const rows = core.db
        .sql<{ id: number; title: string }>(
          'SELECT id, title FROM memories WHERE (deleted_at IS NOT NULL) = ? ORDER BY id',
        )
        .all(Number(act === 'undelete'));
      const { id, title } = rows[nth % rows.length] ?? { id: undefined, title: '' };
      const theirs = sent[side ? 0 : 1];
      if (act === 'add' || act === 'twin') {
        for (const each of act === 'twin' ? [a, b] : [one]) each.add(text, act === 'add' && nth % 2 ? 'user' : 'agent');
        owed.add(text);
      } else if (act === 'export') sent[side].push(one.exported());
      else if (act === 'import') await one.take(other.exported());
      else if (act === 'importOld') await one.take(theirs[nth % theirs.length]!);
      else if (act === 'sweep') {
        for (const each of [a, b]) each.clock.advance(2 * DAY);
        await sweep(core);
      } else if (id === undefined) continue;
      else if (act === 'edit') {
        one.edit(id, text);
        owed.add(text).delete(title);
      } else if (act === 'pin' || act === 'unpin') pinMemory(core, id, act === 'pin');
      else if (act === 'retire' || act === 'revive') setRetired(core, id, act === 'retire');
      else if (act === 'supersede') retireMemory(core, id, null);
      else {
        deleteMemory(core, id, act === 'delete');
        if (act === 'delete') owed.delete(title);
      }
    }

    // One exchange each way is enough, whichever goes first.
    const [first, second] = steps.length % 2 ? [a, b] : [b, a];
    await second.take(first.exported());
    await first.take(second.exported());
    const state = a.state();
    expect(b.state()).toEqual(state);
    expect(state.map(({ title }) => title)).toEqual(expect.arrayContaining([...owed]));
    await a.take(b.exported());
    expect(a.state()).toEqual(state);
  });
  await fc.assert(property, { seed: 15, numRuns: 60 });
}, 120_000);
