import fc from 'fast-check';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeHook } from '../../e2e/support/from-claude.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { createSandbox } from '../../e2e/support/sandbox.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { importTranscript } from '../../e2e/support/transcript.ts';
import { claude } from '../agents/claude/agent.ts';
import { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { addMark } from '../privacy/marks.ts';
import { addPastPause } from '../privacy/pauses.ts';
import { readOn } from './cursors.ts';

const SECRET = 'hunter2hunter2';
const CALLS = [
  ['Bash', { command: 'npm test' }, 'FAIL größe.test.ts'],
  ['Bash', { command: `export DB_PASSWORD=${SECRET}` }, `<private>${SECRET}</private> ok`],
  // Only the call shows that this output is a secret.
  ['Bash', { command: 'gh auth token' }, SECRET],
  ['Read', { file_path: 'src/long.ts' }, 'line\n'.repeat(900)],
  ['Edit', { file_path: '/work/demo/a.ts', old_string: 'a', new_string: 'b' }, 'Edited'],
  ['Read', { file_path: '/work/other/plan.md' }, 'the plan'],
  ['Grep', { pattern: 'plan' }, '/work/other/plan.md:1:the plan'],
] as const;

const group = fc.record({
  /** Calls that are made together, before any of their results. */
  calls: fc.array(fc.constantFrom(...CALLS), { minLength: 1, maxLength: 3 }),
  failed: fc.boolean(),
  remark: fc.boolean(),
  cwd: fc.constantFrom('/work/demo', '/work/demo', '/work/demo', '/work/demo/web'),
});
const plan = fc.record({
  turns: fc.array(
    fc.record({
      prompt: fc.constantFrom('Fix it', `Use API_TOKEN=${SECRET} for it`, `<private>${SECRET}</private>`),
      groups: fc.array(group, { maxLength: 5 }),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  excludes: fc.boolean(),
  /** By line: where a pause of capture begins and how long it lasts, and a line that was forgotten. */
  pause: fc.option(fc.tuple(fc.nat(40), fc.nat(6)), { freq: 2 }),
  forgotten: fc.option(fc.nat(40), { freq: 2 }),
});
type Plan = typeof plan extends fc.Arbitrary<infer Value> ? Value : never;

/** One conversation, as its transcript's lines and as its hooks. */
function stage({ turns }: Plan) {
  const talk = new Talk();
  const start = (talk.at = Date.now() - 600_000);
  const lines: string[] = [];
  const hooks: object[] = [];
  const hook = (hook_event_name: string, fields: object) =>
    hooks.push({ hook_event_name, session_id: talk.sessionId, cwd: talk.cwd, prompt_id: talk.promptId, ...fields });
  for (const { prompt, groups } of turns) {
    lines.push(talk.prompt(prompt));
    hook('UserPromptSubmit', { prompt });
    for (const { calls, failed, remark, cwd } of groups) {
      talk.cwd = cwd;
      if (remark) lines.push(talk.reply(`Trying SECRET_KEY=${SECRET}`, 'tool_use'));
      const made = calls.map(([name, input, output], index) => ({
        id: `toolu_a${lines.length + index}`,
        name,
        input,
        output,
      }));
      for (const { id, name, input } of made)
        lines.push(talk.line('assistant', { message: { content: [{ type: 'tool_use', id, name, input }] } }));
      for (const { id, name, input, output } of made) {
        lines.push(talk.user([{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }]));
        const call = { tool_use_id: id, tool_name: name, tool_input: input };
        if (failed) hook('PostToolUseFailure', { ...call, error: output });
        else hook('PostToolUse', { ...call, tool_response: output });
      }
    }
    lines.push(talk.reply('Done.'));
    hook('Stop', { last_assistant_message: 'Done.' });
  }
  return { name: talk.path, start, lines, hooks };
}

type Route = 'hooks' | 'line by line' | 'import' | 'import on a thread';

/** What hooks cannot know is left out of `said`: lines, times and remarks. */
function rowsOf(db: Db) {
  const rows = (query: string) => db.connection.prepare(query).all();
  const messages = 'FROM pending_messages m LEFT JOIN payloads ON message_id = m.id';
  return {
    said: {
      messages: rows(
        `SELECT prompt_id, kind, tool_use_id, tool, action, label, is_error, never_ran, body, job_id IS NULL ${messages}
         JOIN turns ON turns.id = turn_id ORDER BY turn_id, kind, tool_use_id`,
      ),
      jobs: rows('SELECT turn_id, kind, phase, open, messages, calls, size FROM jobs ORDER BY id'),
      turns: rows('SELECT prompt_id, private, ended FROM turns ORDER BY id'),
      counts: rows('SELECT title, root, pending, calls FROM conversations'),
      toIndex: db.value('SELECT count(*) FROM search_backlog'),
    },
    lines: rows(`SELECT m.id, turn_id, job_id, line_id, at, remark ${messages} ORDER BY m.id`),
    times: rows('SELECT at FROM jobs ORDER BY id'),
    marks: rows('SELECT key FROM forgotten_keys ORDER BY key'),
  };
}

async function stored({ excludes, pause, forgotten }: Plan, talk: ReturnType<typeof stage>, route: Route) {
  const sandbox = await createSandbox({ excludedProjects: excludes ? ['/work/other'] : [] });
  const core = new Core({ env: sandbox.env, lock: false, clock: manualClock() });
  try {
    if (pause) {
      const startedAt = talk.start + 1000 * pause[0] + 500;
      addPastPause(core, { startedAt, endedAt: startedAt + 1000 * pause[1] });
    }
    const line = forgotten !== null && talk.lines[forgotten];
    // Forget never marks a call without its result.
    if (line && !line.includes('"type":"tool_use"')) addMark(core.db, (JSON.parse(line) as { uuid: string }).uuid);

    const path = sandbox.write(talk.name, route.startsWith('import') ? talk.lines.join('') : '');
    if (route === 'hooks') for (const hook of talk.hooks) takeHook(core, hook);
    else if (route !== 'line by line') await importTranscript(core, path, { onThread: route !== 'import' });
    else
      for (const next of talk.lines) {
        appendFileSync(path, next);
        await readOn(core, claude.history, path, new AbortController().signal);
      }
    expect(filesHolding(sandbox.data, SECRET)).toEqual([]);
    return rowsOf(core.db);
  } finally {
    core.close();
    await sandbox.close();
  }
}

test('an import ends with the rows that reading each line as it is written gives', { timeout: 120_000 }, async () => {
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(plan, async (given) => {
      const talk = stage(given);
      const route = runs++ % 10 === 0 ? 'import on a thread' : 'import';
      expect(await stored(given, talk, route)).toEqual(await stored(given, talk, 'line by line'));
    }),
    { seed: 20_270_104, numRuns: 20, endOnFailure: true },
  );
});

test('an import ends with the rows that hooks give', { timeout: 120_000 }, async () => {
  await fc.assert(
    fc.asyncProperty(plan, async (drawn) => {
      const given = { ...drawn, pause: null, forgotten: null };
      const talk = stage(given);
      const { said } = await stored(given, talk, 'import');
      expect(said.turns).toHaveLength(given.turns.length);
      expect(said).toEqual((await stored(given, talk, 'hooks')).said);
    }),
    { seed: 20_270_104, numRuns: 20, endOnFailure: true },
  );
});
