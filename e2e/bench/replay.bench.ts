// What new conversations of a real history are told. The history is CAIRN_HISTORY, a folder of Claude Code transcripts,
// or else history.tar.xz in CAIRN_CORPUS. The usual size replays its last third, small its middle third, and large both.
import { keyOf, oneLine } from '../../worker/text/text.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { atLeast, atMost, type Benchmark, type Figure } from './figures.ts';
import { historyFolder } from './real-history.ts';
import { readHistory, type Turn } from './replay-history.ts';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Conversation } from './replay-history.ts';
import { type Injected, play, type Played, PROMPTS } from './replay-play.ts';

/** `task` and `standing` are both helpful: with this conversation's work, or as a rule or a usual command. */
const labelsSchema = z.record(z.string(), z.enum(['task', 'standing', 'noise', 'misleading']));
const OUTPUT = join(REPOSITORY, 'test-results/replay');

interface Told extends Injected {
  hash: string;
  sessionId: string;
  heading: string;
}

const benchmark: Benchmark = async (size) => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'replay-')));
  try {
    const history = readHistory(historyFolder(top), top);
    const third = history.length / 3;
    const chosen = history.slice(
      Math.round(size === 'usual' ? 2 * third : third),
      size === 'small' ? Math.round(2 * third) : undefined,
    );
    const played = await play(history, chosen);
    const items = played.flatMap((one) => itemsOf(one, top));
    writeOut(history, played, items, top);
    return figuresOf(played, items);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
};
export default benchmark;

/** An item's hash is of its conversation and its words, without the ids, which depend on the order of the import. */
function itemsOf({ conversation: { sessionId }, injections }: Played, top: string): Told[] {
  return injections.flatMap((injection) =>
    injection.text.split('\n\n').flatMap((block) => {
      const [heading = '', ...lines] = block.replaceAll(top, '').split('\n');
      return lines
        .filter((line) => line.startsWith('- '))
        .map((text) => ({
          ...injection,
          sessionId,
          heading,
          text,
          hash: keyOf(sessionId + text.replace(/#\d+/g, ''))
            .replace(/[-_]/g, '')
            .slice(0, 10),
        }));
    }),
  );
}

function readLabels(): z.output<typeof labelsSchema> {
  return labelsSchema.parse(JSON.parse(readFileSync(join(import.meta.dirname, 'replay-labels.json'), 'utf8')));
}

function figuresOf(played: Played[], items: Told[]): Figure[] {
  const labels = readLabels();
  const having = (...wanted: (string | undefined)[]): Told[] =>
    items.filter(({ hash }) => wanted.includes(labels[hash]));
  const helpful = having('task', 'standing');
  const distinct = (told: Told[], key: (item: Told) => string): number => new Set(told.map(key)).size;
  const turnOf = ({ sessionId, turn }: Told): string => `${sessionId} ${turn}`;
  const prompts = played.reduce((sum, { conversation }) => sum + Math.min(PROMPTS, conversation.turns.length), 0);
  const starts = played.flatMap(({ injections }) =>
    injections.filter(({ turn }) => turn === 0).map(({ text }) => text.length),
  );
  const share = (name: string, count: number, of: number): [string, number, string] => [
    `${name} (${count} of ${of})`,
    (100 * count) / of,
    '%',
  ];
  return [
    atMost('Items without a label', having(undefined).length, 'items', 0),
    atLeast(...share('Helpful items', helpful.length, items.length), 50),
    atMost(...share('Misleading items', having('misleading').length, items.length), 1),
    atLeast(
      ...share(
        'Prompts answered with a helpful item',
        distinct(
          helpful.filter(({ event }) => event === 'UserPromptSubmit'),
          turnOf,
        ),
        prompts,
      ),
      33.3,
    ),
    atLeast(
      ...share(
        '… or with one later in their turn',
        distinct(
          helpful.filter(({ turn }) => turn > 0),
          turnOf,
        ),
        prompts,
      ),
      33.3,
    ),
    atLeast(
      ...share(
        'Conversations helped with their task',
        distinct(having('task'), ({ sessionId }) => sessionId),
        played.length,
      ),
      90,
    ),
    atMost('The longest start', Math.max(...starts), 'characters', 2000),
  ];
}

/** Every injection, and for a grader, the items that have no label yet beside their conversations, and the whole history in brief. */
function writeOut(history: Conversation[], played: Played[], items: Told[], top: string): void {
  const labels = readLabels();
  const write = (name: string, lines: string[]): void =>
    writeFileSync(join(OUTPUT, name), lines.join('\n').replaceAll(top, ''));
  const title = ({ sessionId, startedAt, turns }: Conversation): string =>
    `\n# Conversation ${sessionId.slice(0, 8)}, ${new Date(startedAt).toISOString().slice(0, 16)}, on ${turns[0]?.steps[0]?.branch}`;
  const exchange = ({ prompt, reply }: Turn, length: number): string[] => [
    `USER: ${oneLine(prompt, length)}`,
    `AGENT, at the end of the turn: ${oneLine(reply, length)}`,
  ];
  rmSync(OUTPUT, { recursive: true, force: true });
  mkdirSync(OUTPUT, { recursive: true });
  write('items.json', [JSON.stringify(items)]);
  write(
    'injections.md',
    played.flatMap(({ conversation, injections }) => [
      title(conversation),
      ...injections.map(
        ({ turn, event, subject, text }) => `\n## Turn ${turn}, ${event} ${oneLine(subject, 200)}\n${text}`,
      ),
    ]),
  );
  write(
    'history.md',
    history
      .filter(({ startedAt }) => startedAt <= (played.at(-1)?.conversation.startedAt ?? 0))
      .flatMap((conversation) => [
        title(conversation),
        ...conversation.turns.flatMap((turn) => [
          new Date(turn.endedAt).toISOString().slice(0, 16),
          ...exchange(turn, 900),
        ]),
      ]),
  );
  write(
    'to-grade.md',
    played.flatMap(({ conversation }) => {
      const open = items.filter(({ sessionId, hash }) => sessionId === conversation.sessionId && !labels[hash]);
      const of = (turn: number): string[] =>
        open
          .filter((item) => item.turn === turn)
          .map(({ hash, event, heading, text }) => `ITEM ${hash} (${event}) ${heading} ${text.slice(2)}`);
      if (open.length === 0) return [];
      return [
        title(conversation),
        ...of(0),
        ...conversation.turns
          .slice(0, PROMPTS)
          .flatMap((turn, index) => ['', ...exchange(turn, 700), ...of(index + 1)]),
      ];
    }),
  );
}
