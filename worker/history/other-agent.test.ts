import Database from 'better-sqlite3';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { testCore } from '../../e2e/support/test-core.ts';
import { storedMessages } from '../../e2e/support/transcript.ts';
import type { Agent } from '../agents/kit/agent.ts';
import { ingestPrompt } from '../ingest/prompt.ts';
import { startFollowing } from './choosing.ts';
import { startWatcher } from './watcher.ts';

/** A made-up agent that keeps all its history in one database, and updates rows in place. */
function databaseAgent(database: string): Agent {
  const query = <Row>(sql: string, ...parameters: unknown[]) => {
    const theirs = new Database(database, { readonly: true });
    try {
      return theirs.prepare<unknown[], Row>(sql).all(...parameters);
    } finally {
      theirs.close();
    }
  };
  const latest = () => String(query<{ seq: number }>('SELECT coalesce(max(seq), 0) AS seq FROM message')[0]!.seq);
  return {
    name: 'made-up',
    resumeCommand: (sessionId) => ['made-up', sessionId],
    actionOf: () => 'other',
    neverRan: () => false,
    history: {
      folders: () => [dirname(database)],
      sourceOf: (path) => (path === database || path === `${database}-wal` ? database : undefined),
      recognisesAt: () => undefined,
      nameOf: () => 'made-up.db',
      orderOf: () => '',
      cursorAtEnd: async () => latest(),
      hasChanged: (_source, cursor) => cursor !== latest(),
      async read(core, _source, reading) {
        type Row = { id: string; text: string; seq: number };
        for (const { id, text, seq } of query<Row>(
          'SELECT * FROM message WHERE seq > ? AND done ORDER BY seq',
          Number(reading.cursor),
        )) {
          core.db.transaction(() => {
            ingestPrompt(core, { sessionId: 'one', agent: 'made-up', cwd: '/work/demo', line: { id }, text });
            reading.onSlice({ cursor: () => String(seq), bytes: 0 });
          });
        }
        return undefined;
      },
    },
  };
}

test('an agent with a new name and a database for its history is followed with no change to the store', async () => {
  const { core, sandbox } = await testCore();
  const theirs = new Database(sandbox.write('.made-up/history.db', ''));
  sandbox.defer(() => theirs.close());
  theirs.pragma('journal_mode = WAL');
  theirs.exec("CREATE TABLE message (id, text, done, seq); INSERT INTO message VALUES ('a', 'Old work', 1, 1)");
  const agents = [databaseAgent(theirs.name)];

  const unchosen = await startWatcher(core, agents);
  expect(unchosen.state()).toEqual({ roots: [], files: 0 });
  await unchosen.close();

  await startFollowing(core, agents[0]!);
  theirs.exec("INSERT INTO message VALUES ('b', 'New work', 1, 2), ('c', 'Half typ', 0, 3)");
  const first = await startWatcher(core, agents);
  await expect.poll(() => storedMessages(core.db)).toEqual(['prompt: New work']);
  await first.close();

  theirs.exec("UPDATE message SET text = 'Half typed, then sent', done = 1, seq = 4 WHERE id = 'c'");
  const second = await startWatcher(core, agents);
  sandbox.defer(() => second.close());
  await expect.poll(() => storedMessages(core.db)).toEqual(['prompt: New work', 'prompt: Half typed, then sent']);
  expect(core.db.values('SELECT agent FROM conversations')).toEqual(['made-up']);
});
