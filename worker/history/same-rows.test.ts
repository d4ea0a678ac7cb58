import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { SCRIPTS, type Script, writerOf } from '../../e2e/support/histories.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { createSandbox } from '../../e2e/support/sandbox.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { importTranscript } from '../../e2e/support/transcript.ts';
import { agentAskedFor } from '../agents/agents.ts';
import { MINUTE } from '../core/clock.ts';
import { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { captureEvent } from '../ingest/events.ts';
import { addMark } from '../privacy/marks.ts';
import { addPastPause } from '../privacy/pauses.ts';
import { startFollowing } from './choosing.ts';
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
  /** In seconds, which pass one a line: where a pause of capture begins and how long it lasts. */
  pause: fc.option(fc.tuple(fc.nat(40), fc.nat(6)), { freq: 2 }),
  /** Which line was forgotten, of those that give a row. */
  forgotten: fc.option(fc.nat(15), { freq: 2 }),
});
type Plan = typeof plan extends fc.Arbitrary<infer Value> ? Value : never;

/** One conversation, as what its agent writes to its history and as its hooks. */
type Staged = Pick<Script, 'path' | 'writes' | 'hooks'> & { agent: string; start: number };

function stage(agent: string, { turns }: Plan): Staged {
  const start = Date.now() - 600_000;
  const scriptFrom = SCRIPTS[agent as keyof typeof SCRIPTS] as ((start: number) => Script) | undefined;
  return { agent, start, ...(scriptFrom ? asCommands(scriptFrom(start), turns) : asClaude(start, turns)) };
}

/** The other agents' scripts have only a shell, and make one call at a time. */
function asCommands(script: Script, turns: Plan['turns']): Script {
  for (const { prompt, groups } of turns) {
    script.prompt(prompt);
    for (const { calls, failed } of groups) {
      for (const [, input, output] of calls) {
        const command = 'command' in input ? input.command : 'pattern' in input ? 'rg plan' : `cat ${input.file_path}`;
        script.call(command, `call_a${script.writes.length}`, { output, failed });
      }
    }
    script.reply('Done.');
  }
  return script;
}

function asClaude(start: number, turns: Plan['turns']) {
  const talk = new Talk();
  talk.at = start;
  const lines: string[] = [];
  const hooks: Script['hooks'] = [];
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
  return { path: talk.path, writes: lines, hooks };
}

type Route = 'hooks' | 'line by line' | 'import' | 'import on a thread';

/** What hooks cannot know is left out of `said`: lines, times and remarks. */
function rowsOf(db: Db) {
  const rows = <Row>(query: string) => db.sql<Row>(query).all();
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
    lines: rows<{ kind: string; line_id: string }>(
      `SELECT m.id, kind, turn_id, job_id, line_id, at, remark ${messages} ORDER BY m.id`,
    ),
    times: rows('SELECT at FROM jobs ORDER BY id'),
    marks: rows('SELECT key FROM forgotten_keys ORDER BY key'),
  };
}

interface Setting extends Partial<Pick<Plan, 'excludes' | 'pause'>> {
  forgottenLine?: string;
}

async function stored({ excludes, pause, forgottenLine }: Setting, talk: Staged, route: Route) {
  const sandbox = await createSandbox({ excludedProjects: excludes ? ['/work/other'] : [] });
  const clock = manualClock();
  const core = new Core({ env: sandbox.env, lock: false, clock });
  const agent = agentAskedFor(talk.agent);
  try {
    await startFollowing(core, agent);
    if (pause) {
      const startedAt = talk.start + 1000 * pause[0] + 500;
      addPastPause(core, { startedAt, endedAt: startedAt + 1000 * pause[1] });
    }
    if (forgottenLine) addMark(core.db, forgottenLine);

    const write = writerOf(sandbox, talk);
    const read = (path: string) => readOn(core, agent.history!, path, new AbortController().signal);
    // Gemini's last reply counts only after a silence.
    const writeAll = () => {
      clock.advance(MINUTE);
      return write();
    };
    if (route === 'hooks') for (const hook of talk.hooks) captureEvent(core, agent.hooks.read(hook, {})!.event);
    else if (route !== 'line by line') await importTranscript(core, writeAll(), { onThread: route !== 'import' });
    else {
      for (const next of talk.writes) await read(write(talk.path.endsWith('.db') ? 1 : Buffer.byteLength(next)));
      await read(writeAll());
    }
    expect(filesHolding(sandbox.data, SECRET)).toEqual([]);
    return rowsOf(core.db);
  } finally {
    core.close();
    await sandbox.close();
  }
}

const RUNS = { seed: 20_270_104, numRuns: 20, endOnFailure: true };

describe('an import ends with the rows that live capture gives', { timeout: 120_000 }, () => {
  test.for(['claude', ...Object.keys(SCRIPTS)])('%s, reading each line as it is written', async (agent) => {
    let runs = 0;
    await fc.assert(
      fc.asyncProperty(plan, async (given) => {
        const { forgotten } = given;
        const talk = stage(agent, given);
        // Forget never marks a call without its result.
        const lines = forgotten === null ? [] : (await stored({}, talk, 'import')).lines;
        const setting = {
          ...given,
          forgottenLine: lines.filter(({ kind }) => kind !== 'tool_use')[forgotten ?? 0]?.line_id,
        };
        const imported = await stored(setting, talk, runs++ % 10 === 0 ? 'import on a thread' : 'import');
        expect(imported.said.turns.length).toBeGreaterThanOrEqual(given.turns.length - 1);
        expect(imported).toEqual(await stored(setting, talk, 'line by line'));
      }),
      RUNS,
    );
  });

  // The hooks of the other agents store nothing.
  test.for(['claude', 'codex'])('%s, by its hooks', async (agent) => {
    await fc.assert(
      fc.asyncProperty(plan, async (given) => {
        const talk = stage(agent, given);
        const setting = { excludes: given.excludes };
        const { said } = await stored(setting, talk, 'import');
        expect(said.turns).toHaveLength(given.turns.length);
        expect(said).toEqual((await stored(setting, talk, 'hooks')).said);
      }),
      RUNS,
    );
  });
});
