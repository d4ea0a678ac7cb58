import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualClock } from '../../../e2e/support/manual-clock.ts';
import { FIXTURES } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../../e2e/support/transcript.ts';
import { callById } from '../../conversations/calls.ts';
import { DAY } from '../../core/clock.ts';
import { findSources } from '../../import/sources.ts';

// Recorded from Gemini CLI 0.24.0.
const NAME = 'session-2027-01-04T17-02-ca989541.json';
const TEXT = readFileSync(join(FIXTURES, 'gemini/old', NAME), 'utf8');
const { messages, ...header } = JSON.parse(TEXT) as { messages: object[] };
const TALK_ONLY = JSON.stringify({ ...header, messages: messages.slice(-2) });
/** By then a chat's last turn is over. */
const later = () => manualClock(Date.now() + DAY);

test('an import of all history finds it by its hash, and its later copies add nothing', async () => {
  const { core, sandbox } = await testCore({}, later());
  sandbox.write(`.gemini/tmp/a1b2/chats/${NAME}`, `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`);
  // A newer version copies the folder, and writes a chat that it resumes again as lines.
  sandbox.write('.gemini/tmp/demo/.project_root', '/home/dev/demo');
  sandbox.write(`.gemini/tmp/demo/chats/${NAME}`, TEXT);
  sandbox.write(
    `.gemini/tmp/demo/chats/${NAME}l`,
    [header, ...messages].map((one) => `${JSON.stringify(one)}\n`).join(''),
  );
  const { sources } = await findSources(core, []);
  expect(sources).toHaveLength(3);
  for (const { path } of sources) await importTranscript(core, path);

  expect(storedMessages(core.db)).toEqual([
    'prompt: Fix add() in math.js so that the test passes.',
    'tool_use: math.js',
    'tool_use: math.js',
    'tool_use: node lint.js',
    'turn_end: add() subtracted. It now adds.',
    'prompt: Anything else?',
    'turn_end: Done.',
  ]);
  expect(core.db.sql('SELECT agent, folder FROM conversations').raw().all()).toEqual([['gemini', '/home/dev/demo']]);
  const lint = core.db.value<number>("SELECT id FROM pending_messages WHERE label = 'node lint.js'");
  expect(callById(core.db, lint!)).toMatchObject({ output: 'lint: missing config', isError: true });
});

test('while a project is excluded, a chat of an unknown folder is refused', async () => {
  const { core, sandbox } = await testCore({ excludedProjects: ['secret'] }, later());
  const path = sandbox.write(`.gemini/tmp/a1b2/chats/${NAME}`, TALK_ONLY);
  await expect(importTranscript(core, path)).rejects.toThrow('does not say which project');
  sandbox.write('.gemini/projects.json', JSON.stringify({ projects: { '/home/dev/demo': 'demo' } }));
  await importTranscript(core, path);
  expect(storedMessages(core.db)).toEqual(['prompt: Anything else?', 'turn_end: Done.']);
});

test('one that is cut short is refused without its text', async () => {
  const { core, sandbox } = await testCore();
  await expect(importTranscript(core, sandbox.write(NAME, TEXT.slice(0, 900)))).rejects.toThrow(
    /^It is not valid JSON\.$/,
  );
});
