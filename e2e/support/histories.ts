// Made-up conversations in the history formats of Codex, Gemini CLI, Copilot CLI and OpenCode, in the order that each
// agent writes them. The recorded fixtures show what these imitate.
import Database from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import type { Sandbox } from './sandbox.ts';

export const FOLDER = '/work/demo';

interface Outcome {
  output: string;
  failed: boolean;
}

const PASSED: Outcome = { output: 'ok', failed: false };

export interface Script {
  /** Below HOME. */
  path: string;
  /** Lines to append, or for a database statements to run. */
  writes: string[];
  /** What the agent's hooks send, where that is ever stored. */
  hooks: Record<string, unknown>[];
  prompt(text: string): void;
  call(command: string, id: string, outcome?: Outcome): void;
  reply(text: string): void;
  interrupt(): void;
  compact(): void;
  /** Takes back the last turn. */
  rewind(): void;
}

/** A second passes at each reading. */
function ticker(start: number): () => number {
  let now = start;
  return () => (now += 1000);
}

function codex(start: number, tick = ticker(start)): Script {
  const sessionId = randomUUID();
  const script = { writes: [] as string[], hooks: [] as Record<string, unknown>[] };
  let turnId = '';
  const line = (type: string, payload: object): number =>
    script.writes.push(`${JSON.stringify({ timestamp: new Date(tick()), type, payload })}\n`);
  const event = (type: string, fields = {}): number => line('event_msg', { type, turn_id: turnId, ...fields });
  const hook = (name: string, fields: object): number =>
    script.hooks.push({ hook_event_name: name, session_id: sessionId, turn_id: turnId, cwd: FOLDER, ...fields });
  line('session_meta', { id: sessionId, cwd: FOLDER });
  return {
    ...script,
    path: `.codex/sessions/rollout-${sessionId}.jsonl`,
    prompt(text) {
      turnId = randomUUID();
      event('task_started');
      line('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
      event('item_completed', { item: { type: 'UserMessage', content: [{ type: 'text', text }] } });
      hook('UserPromptSubmit', { prompt: text });
    },
    call(cmd, id, { output, failed } = PASSED) {
      const shown = failed ? `Exit code: 1\nWall time: 0 seconds\nOutput:\n${output}` : output;
      line('response_item', {
        type: 'function_call',
        name: 'exec_command',
        call_id: id,
        arguments: JSON.stringify({ cmd }),
      });
      event('item_completed', {
        item: { type: 'CommandExecution', id, command: cmd, aggregated_output: output, exit_code: Number(failed) },
      });
      line('response_item', { type: 'function_call_output', call_id: id, output: shown });
      hook('PostToolUse', { tool_name: 'Bash', tool_use_id: id, tool_input: { command: cmd }, tool_response: shown });
    },
    reply(text) {
      event('task_complete', { last_agent_message: text });
      hook('Stop', { last_assistant_message: text });
    },
    interrupt: () => event('turn_aborted'),
    compact: () => line('compacted', { message: 'A summary.' }),
    rewind: () => event('thread_rolled_back', { num_turns: 1 }),
  };
}

function gemini(start: number, tick = ticker(start)): Script {
  const sessionId = randomUUID();
  const writes: string[] = [];
  const line = (record: object): number => writes.push(`${JSON.stringify(record)}\n`);
  const message = (type: string, content: unknown): { id: string } => {
    const record = { id: randomUUID(), timestamp: new Date(tick()), type, content };
    line(record);
    return record;
  };
  let last = { id: '', text: '' };
  line({ sessionId, projectHash: 'hash', startTime: new Date(tick()), kind: 'main' });
  message('user', [{ text: `<session_context>\n- **Workspace Directories:**\n  - ${FOLDER}\n</session_context>` }]);
  return {
    path: `.gemini/tmp/demo/chats/session-${sessionId.slice(0, 8)}.jsonl`,
    writes,
    hooks: [],
    prompt(text) {
      last = { id: message('user', [{ text }, { text: '<hook_context>recalled</hook_context>' }]).id, text };
    },
    call(command, id, { output, failed } = PASSED) {
      const asking = message('gemini', 'I will run it.');
      const call = { id, name: 'run_shell_command', args: { command } };
      const result = [
        { functionResponse: { response: { output: `Output: ${output}${failed ? '\nExit Code: 1' : ''}` } } },
      ];
      line({ ...asking, toolCalls: [{ ...call, status: 'scheduled' }] });
      line({ ...asking, toolCalls: [{ ...call, status: 'success', result }] });
      message('user', result);
    },
    reply: (text) => message('gemini', text),
    interrupt: () => message('info', 'Request cancelled.'),
    compact() {
      message('user', [{ text: 'A summary.' }]);
      message('gemini', [{ text: 'Got it.' }]);
      message('user', [{ text: last.text }]);
      message('gemini', [{ text: 'A copy of the reply.' }]);
    },
    rewind: () => line({ $rewindTo: last.id }),
  };
}

function copilot(start: number, tick = ticker(start)): Script {
  const sessionId = randomUUID();
  const writes: string[] = [];
  const event = (type: string, data: object): number =>
    writes.push(`${JSON.stringify({ type, data, id: randomUUID(), timestamp: new Date(tick()) })}\n`);
  let turnStart = 0;
  event('session.start', { sessionId, context: { cwd: FOLDER } });
  return {
    path: `.copilot/session-state/${sessionId}/events.jsonl`,
    writes,
    hooks: [],
    prompt(content) {
      turnStart = writes.length;
      event('user.message', { content, delivery: 'idle' });
      event('assistant.turn_start', {});
    },
    call(command, toolCallId, { output, failed } = PASSED) {
      event('assistant.message', { content: 'I will run it.', toolRequests: [{ toolCallId }] });
      event('tool.execution_start', { toolCallId, toolName: 'bash', arguments: { command } });
      event('tool.execution_complete', { toolCallId, success: !failed, result: { content: output } });
    },
    reply: (content) => event('assistant.message', { content, toolRequests: [] }),
    interrupt: () => event('abort', { reason: 'user' }),
    compact: () => event('session.compaction_complete', { summaryContent: 'A summary.' }),
    rewind: () => writes.splice(turnStart),
  };
}

function opencode(start: number, tick = ticker(start)): Script {
  const sessionId = `ses_${randomUUID()}`;
  const quoted = (value: object): string => `'${JSON.stringify(value).replaceAll("'", "''")}'`;
  const writes = [
    `CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, permission, time_created, time_updated, title);
     CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
     CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, time_created, data)`,
    `INSERT INTO session VALUES ('${sessionId}', NULL, '${FOLDER}', NULL, ${start}, ${start}, 'New session - 2026-03-01')`,
  ];
  let turnStart = 0;
  /** The row comes first, then its parts, and last its end. */
  const message = (role: string, parts: object[], ending?: object): number => {
    const created = tick();
    const id = `msg_${created}${sessionId}`;
    writes.push(`INSERT INTO message VALUES ('${id}', '${sessionId}', ${created}, ${quoted({ role, time: { created } })});
                 UPDATE session SET time_updated = ${created} WHERE id = '${sessionId}'`);
    for (const [index, part] of parts.entries())
      writes.push(`INSERT INTO part VALUES ('${id}${index}', '${id}', ${created}, ${quoted(part)})`);
    const ended = { role, time: { created, completed: created }, ...ending };
    if (ending) writes.push(`UPDATE message SET data = ${quoted(ended)} WHERE id = '${id}'`);
    return created;
  };
  return {
    path: '.local/share/opencode/opencode.db',
    writes,
    hooks: [],
    prompt(text) {
      turnStart = message('user', [
        { type: 'text', text },
        { type: 'text', text: 'recalled', synthetic: true },
      ]);
    },
    call(command, callID, { output, failed } = PASSED) {
      const state = { status: 'completed', input: { command }, output, metadata: { exit: Number(failed) } };
      message('assistant', [{ type: 'tool', tool: 'bash', callID, state }], { finish: 'tool-calls' });
    },
    reply: (text) => message('assistant', [{ type: 'text', text }], { finish: 'stop' }),
    interrupt: () => message('assistant', [], { error: { name: 'MessageAbortedError' } }),
    compact() {
      message('user', [{ type: 'compaction' }]);
      message('assistant', [{ type: 'text', text: 'A summary.' }], { summary: true, finish: 'stop' });
    },
    rewind: () => writes.push(`DELETE FROM message WHERE session_id = '${sessionId}' AND time_created >= ${turnStart}`),
  };
}

export const SCRIPTS = { codex, gemini, copilot, opencode };

/** Gives the function that writes more of a script: so many bytes of a file, or a hundredth as many statements. */
export function writerOf(sandbox: Sandbox, script: Pick<Script, 'path' | 'writes'>): (amount?: number) => string {
  const path = sandbox.write(script.path, '');
  let written = 0;
  if (!path.endsWith('.db')) {
    return (amount) => {
      const bytes = Buffer.from(script.writes.join(''));
      if (amount === undefined) writeFileSync(path, bytes);
      else appendFileSync(path, bytes.subarray(written, (written = Math.min(written + amount, bytes.length))));
      return path;
    };
  }
  const theirs = new Database(path);
  sandbox.defer(() => theirs.close());
  theirs.pragma('journal_mode = WAL');
  theirs.pragma('synchronous = OFF');
  return (amount = Infinity) => {
    const statements = script.writes.slice(written, written + Math.ceil(amount / 100));
    for (const sql of statements) theirs.exec(sql);
    written += statements.length;
    return path;
  };
}
