import { MEMORY_TYPES } from '../../worker/contract/memory.ts';
import { DAY } from '../../worker/core/clock.ts';
import type { Core } from '../../worker/core/core.ts';
import { insertConversation } from '../../worker/conversations/conversations.ts';
import { insertMemory, type NewMemory } from '../../worker/memory/store.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { seeded, type Random } from '../support/random.ts';

/** Folders in HOME. The first is the sandbox's own project, and holds a third of the memories. */
const SEEDED_PROJECTS = ['demo', 'api', 'web', 'billing', 'infra', 'mobile', 'docs', 'tools'];

const COMMON = `file test error function change update request build type value config user data call query cache server
  client module schema index route token session retry timeout queue worker handler parser migration database component
  render state event stream buffer lock thread deploy release branch commit merge package import export script hook`.split(
  /\s+/,
);
const FILLERS = 'the a to of in and is that for with was when on it by not'.split(' ');
const SYLLABLES = Array.from('bdfgklmnprstvz').flatMap((consonant) => Array.from('aiou', (vowel) => consonant + vowel));
const VOCABULARY = 50_000;
const MEMORIES_PER_CONVERSATION = 20;

function wordAt(rank: number): string {
  const syllable = (place: number): string =>
    SYLLABLES[Math.floor(rank / SYLLABLES.length ** place) % SYLLABLES.length] ?? '';
  return COMMON[rank] ?? `${syllable(0)}${syllable(1)}${syllable(2)}k`;
}
const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => wordAt(rank));

/** Zipf's law, without the first few ranks, which in English are stop words. */
function zipf(random: Random, size: number): number {
  const skipped = 10;
  return Math.floor(skipped * (1 + size / skipped) ** random.next()) - skipped;
}

function word(random: Random, size = VOCABULARY): string {
  return WORDS[zipf(random, size)] ?? '';
}

function sentence(random: Random, words: number): string {
  const said = Array.from({ length: words }, () => (random.next() < 0.35 ? random.pick(FILLERS) : word(random)));
  return said.join(' ');
}

/** One of the 3,000 files of a seeded project, the busy ones more often. */
export function seededFile(random: Random): string {
  const rank = zipf(random, 3000);
  return `src/${wordAt(rank % 40)}/${wordAt(rank + 40)}-${wordAt(rank % 23)}.ts`;
}

/** Two to six words that are as common as in the memories, every other time as a question. */
export function seededQuery(random: Random): string {
  const words = Array.from({ length: random.int(2, 6) }, () => word(random));
  return random.next() < 0.5 ? words.join(' ') : `why did the ${words[0]} of ${words.slice(1).join(' ')}?`;
}

/** Stores memories of the past year, always the same ones. A search's `catchUp` then makes them searchable. */
export function seedMemories(core: Core, count: number): void {
  const { db } = core;
  const random = seeded(1);
  const projects = SEEDED_PROJECTS.map((name) => {
    const folder = join(core.paths.userHome, name);
    mkdirSync(folder, { recursive: true });
    return { folder, projectId: ensureProject(db, locate(folder)) };
  });
  const start = core.clock.now() - 365 * DAY;
  const seedConversation = (first: number): void => {
    const { folder, projectId } = random.pick(random.next() < 0.25 ? projects.slice(0, 1) : projects);
    const sessionId = `seeded-${String(first).padStart(8, '0')}`;
    const at = (index: number): number => Math.round(start + (index / count) * 364 * DAY);
    insertConversation(db, { sessionId, agent: 'claude', projectId, folder, root: folder }, at(first));
    db.sql('UPDATE conversations SET title = ? WHERE session_id = ?').run(sentence(random, 8), sessionId);
    for (let index = first; index < Math.min(count, first + MEMORIES_PER_CONVERSATION); index++) {
      insertMemory(core, {
        ...content(random),
        author: 'claude',
        projectId,
        sessionId,
        root: folder,
        branch: 'main',
        at: at(index),
      });
    }
  };
  for (let next = 0; next < count;) {
    db.transaction(() => {
      for (const end = Math.min(count, next + 20_000); next < end; next += MEMORIES_PER_CONVERSATION)
        seedConversation(next);
    });
  }
}

function content(
  random: Random,
): Pick<NewMemory, 'kind' | 'type' | 'title' | 'narrative' | 'facts' | 'concepts' | 'files' | 'sections'> {
  const some = (most: number, make: () => string): string[] => Array.from({ length: random.int(1, most) }, make);
  const text = {
    title: sentence(random, random.int(5, 10)),
    narrative: some(4, () => `${sentence(random, random.int(8, 18))}.`).join(' '),
    files: some(2, () => seededFile(random)),
  };
  if (random.next() < 0.2) {
    const sections = { investigated: '', learned: sentence(random, 10), nextSteps: sentence(random, 8), notes: '' };
    return { ...text, kind: 'summary', type: null, facts: [], concepts: [], sections };
  }
  const facts = some(2, () => sentence(random, random.int(5, 10)));
  return {
    ...text,
    kind: 'observation',
    type: random.pick(MEMORY_TYPES),
    facts,
    concepts: some(3, () => word(random, 500)),
  };
}
