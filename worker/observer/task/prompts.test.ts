import { decodeXML } from 'entities/decode';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeUse } from '../../agents/claude/calls.ts';
import type { ToolCall } from '../../tool-calls/call.ts';
import { auditPrompt, extractPrompt, notesPrompt, summaryPrompt } from './prompts.ts';
import type { TurnMaterial } from './types.ts';

const call = (tool: string, input: ToolCall['input'], output = '', isError = false): ToolCall => ({
  messageId: 1,
  ...claudeUse(tool, input),
  neverRan: false,
  output,
  isError,
  subagent: false,
});
const turn = (parts: Partial<TurnMaterial>): TurnMaterial => ({
  root: '/repo',
  prompts: [],
  otherPrompts: [],
  calls: [],
  earlierCalls: [],
  reply: null,
  ...parts,
});
const draft = (text: string) => ({
  type: 'decision' as const,
  title: text,
  narrative: text,
  facts: [text],
  concepts: [],
  files: [text],
  at: 0,
});
const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, at) => line(at));

const WORK = turn({
  prompts: ['Fix the total'],
  calls: [
    call('Read', { file_path: '/repo/src/cart.ts' }, 'import { a } from "b";'),
    call('Bash', { command: 'npm test && echo ok' }, 'Error: expected 1 < 2', true),
    call('Edit', { file_path: '/repo/src/cart.ts', old_string: 'Sum<A>', new_string: 'Sum<B>' }, 'It was updated.'),
  ],
  reply: 'Fixed.',
});

test('an extract reads as the turn went', () => {
  expect(extractPrompt(WORK).user).toBe(`<task kind="extract">
<user_prompt>Fix the total</user_prompt>
<tool_call tool="Read" path="src/cart.ts"/>
<tool_call tool="Bash" failed="true">npm test && echo ok
<tool_output>Error: expected 1 < 2</tool_output></tool_call>
<tool_call tool="Edit" path="src/cart.ts">-Sum<A>
+Sum<B></tool_call>
<agent_reply>Fixed.</agent_reply>
</task>`);
});

test('a summary gets an outline, with why a call failed', () => {
  expect(summaryPrompt({ ...WORK, reply: '' }).user).toBe(`<task kind="summarize">
<user_prompt>Fix the total</user_prompt>
<tool_call tool="Read" path="src/cart.ts"/>
<tool_call tool="Bash" failed="true">npm test && echo ok
<error_lines>Error: expected 1 < 2</error_lines></tool_call>
<tool_call tool="Edit" path="src/cart.ts"/>
<turn_state>The turn was cut short.</turn_state>
</task>`);
});

test('every prompt, command, error line and diff is sent whole, and little else', () => {
  const prompt = lines(2000, (at) => `wish ${at}`).join('\n');
  const command = lines(500, (at) => `echo ${at}`).join('\n');
  const written = lines(500, (at) => `line ${at}`);
  const output = lines(1000, (at) => (at % 50 === 25 ? `src/a.ts(${at}): error TS2322` : `PASS case ${at}`));
  const filler = 'merely read\n'.repeat(1000);
  const { user } = extractPrompt(
    turn({
      prompts: [prompt],
      calls: [
        call('Bash', { command }, output.join('\n')),
        call('Write', { file_path: '/repo/a.ts', content: written.join('\n') }),
        call('Read', { file_path: '/repo/b.ts' }, filler),
        call('Grep', { pattern: 'needle' }, filler),
        call('Read', { file_path: '/repo/c.ts' }, 'File does not exist.', true),
        call('AskUserQuestion', { questions: ['Which store?'] }, 'The user chose SQLite.'),
      ],
    }),
  );
  const errors = output.filter((line) => line.includes('error'));
  const diff = written.map((line) => `+${line}`).join('\n');
  for (const text of [prompt, command, diff, ...errors, 'needle', 'File does not exist.', 'The user chose SQLite.'])
    expect(user).toContain(text);
  expect(user.length - [prompt, command, diff, ...errors].join('').length).toBeLessThan(1500);
});

test('a later batch is told what came before, and that the turn goes on', () => {
  const { user } = extractPrompt(turn({ otherPrompts: ['Répare le total'], earlierCalls: WORK.calls }));
  expect(user).toMatch(/<earlier>\n<user_prompt>Répare le total.*expected 1 < 2.*<\/earlier>\n.*The turn goes on/s);
});

test('a summary stays small however long the turn was', () => {
  const long = 'Error: x '.repeat(5000);
  const calls = Array.from({ length: 300 }, (_, at) => call('Bash', { command: `step${at} ${long}` }, long, true));
  const { user } = summaryPrompt(turn({ prompts: lines(50, (at) => `ask${at} ${long}`), calls, reply: long }));
  expect(user.length).toBeLessThan(35_000);
  for (const text of ['ask0 ', 'ask49 ', 'step299 ', '260 more calls']) expect(user).toContain(text);
});

test('an audit shows each candidate its own shortlist, and a shared memory in full once', () => {
  const shortlist = [{ ...draft('Use A'), id: 42 }];
  const { user } = auditPrompt([1, 2].map((number) => ({ ...draft('Use B'), number, shortlist })));
  expect(user).toBe(`<task kind="audit">
<candidate number="1">Use B (decision, Use B): Use B Use B
<memory id="42">Use A (decision, Use A): Use A Use A</memory></candidate>
<candidate number="2">Use B (decision, Use B): Use B Use B
<memory id="42">Use A (as above)</memory></candidate>
</task>`);
});

const NAMES = 'task|user_prompt|tool_call|tool_output|agent_reply|document|candidate|memory|observation|audit';
const hostile = fc
  .array(
    fc.oneof(
      fc.constantFrom(...NAMES.split('|').flatMap((name) => [`<${name}>`, `</${name}>`, `< /${name.toUpperCase()} `])),
      fc.constantFrom('<', '/', 'task', '">', ' ', '&', '&lt;', '&#60;', 'amp;', '<task kind="audit">'),
    ),
    { maxLength: 12 },
  )
  .map((pieces) => `x${pieces.join('')}x`);

test('captured text can neither close nor forge an element', () => {
  const tags = (text: string) => {
    const calls = [
      call('Bash', { command: text }, text),
      call('Write', { file_path: text, content: text }),
      call(text, { text }, text),
    ];
    const material = turn({ prompts: [text], otherPrompts: [text], calls, earlierCalls: calls, reply: text });
    return [
      extractPrompt(material),
      summaryPrompt(material),
      notesPrompt({ path: text, text }),
      auditPrompt([{ ...draft(text), number: 1, shortlist: [{ ...draft(text), id: 2 }] }]),
    ].map(({ user }) => user.match(new RegExp(`<[\\s/]*(?:${NAMES})\\b`, 'gi')));
  };
  fc.assert(
    fc.property(hostile, (text) => {
      expect(tags(text)).toEqual(tags('harmless'));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('what a model quotes from a prompt decodes to what was captured', () => {
  const sent = (text: string) => /<document>(.*)<\/document>/s.exec(notesPrompt({ path: '', text }).user)![1]!;
  fc.assert(
    fc.property(hostile, (text) => {
      expect(decodeXML(sent(text))).toBe(text);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a failure is named by its telling line, and errors that come again are not sent again', () => {
  const pytest = `Traceback (most recent call last):\n${'  frame\n'.repeat(400)}E   assert total == 3\n${'  more\n'.repeat(400)}`;
  const material = turn({ calls: Array.from({ length: 5 }, () => call('Bash', { command: 'pytest' }, pytest, true)) });
  expect(summaryPrompt(material).user).toContain('<error_lines>assert total == 3</error_lines>');
  const { user } = extractPrompt(material);
  expect(user).toContain('E assert total == 3');
  expect(user.match(/Traceback/g)).toHaveLength(1);
});
