// Which memories may go to a teammate, and how much of each.
import { extname, win32 } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import type { Args, Result } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { dayOf } from '../contract/wording.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { requireMemory } from '../memory/read.ts';
import { walkBack } from '../memory/walk.ts';
import { leadsIn } from '../observer/local/prose.ts';
import { NO_REPLY } from '../observer/local/summary.ts';
import { isWithheld } from '../memory/withheld.ts';
import { getProject } from '../projects/projects.ts';
import { accountOf } from '../recall/describe.ts';
import { sentencesIn } from '../text/own-words.ts';
import { keyOf, oneLine } from '../text/text.ts';
import { type SharedEntry, type SharedHeader } from './shared-file.ts';

interface Share {
  header: SharedHeader;
  /** Read as they are asked for, since a large project's would fill the memory. */
  batches: Iterable<SharedEntry[]>;
  /** Filled in meanwhile. */
  tally: { memories: number; leftOut: NonNullable<Result<'export'>['leftOut']> };
}

/** Hooks get through after so many memories. */
const BATCH = 250;

/** The chosen memories, or else all that a project has learned, in the order in which they were stored. */
export async function shareOf(core: Core, { path, memoryIds, by, ...args }: Args<'export'>): Promise<Share> {
  const { db } = core;
  const projectId = memoryIds?.[0] === undefined ? args.projectId : requireMemory(db, memoryIds[0]).projectId;
  const project = projectId === undefined ? undefined : getProject(db, projectId);
  if (!project) throw new Refusal('Choose the memories to share, or a project.');
  const ids = Float64Array.from(memoryIds ? new Set(memoryIds) : await learnedIn(db, projectId)).sort();

  // What goes to standard output passes through a file whose name means nothing.
  const fileId = extname(path) ? keyOf(`${by} ${path}`) : undefined;
  // A remote that is a folder would tell how this machine is laid out.
  const remote = project.remote && !win32.isAbsolute(project.remote) ? project.remote : undefined;
  const tally: Share['tally'] = { memories: 0, leftOut: [] };
  const entriesOf = (id: number): SharedEntry[] => {
    const memory = requireMemory(db, id);
    if (memory.projectId !== projectId)
      throw new Refusal(`Memory ${id} is of another project. A file holds the memories of one.`);
    const reason = whyPersonal(core, memory);
    if (reason) {
      tally.leftOut.push({ id, reason });
      return [];
    }
    tally.memories++;
    return [{ ...entryOf(memory), id: db.value('SELECT uid FROM memories WHERE id = ?', id) }];
  };
  // Outside a transaction, each of a memory's reads would take and release the file's locks.
  const read = db.connection.transaction((some: Float64Array) => [...some].flatMap(entriesOf));
  function* batches(): Generator<SharedEntry[]> {
    for (let start = 0; start < ids.length; start += BATCH) yield read(ids.subarray(start, start + BATCH));
  }
  return { header: { project: project.name, remote, by, fileId }, batches: batches(), tally };
}

async function learnedIn(db: Db, projectId: number | undefined): Promise<number[]> {
  const ids: number[] = [];
  for await (const { clause, values } of walkBack(db, { projectId })) {
    const learned = `SELECT id FROM memories WHERE ${clause} AND current AND kind = 'observation' AND author <> 'teammate'`;
    ids.push(...db.values<number>(learned, values));
  }
  return ids;
}

function whyPersonal(core: Core, memory: Memory): string | undefined {
  const { kind, type, author, edited, quote, current, narrative } = memory;
  if (type === 'preference' || quote !== null) return 'a personal rule or preference';
  if (!current) return 'retired';
  if (author === 'teammate') return "a teammate's";
  if (isWithheld(core, memory)) return 'excluded';
  // Format 1's local observer made these of pieces of prompts and output.
  if (kind === 'observation' && author === 'local' && !edited) return 'a guess that may quote a prompt or output';
  return kind === 'summary' && ['', NO_REPLY].includes(narrative.trim()) ? 'a turn without a reply' : undefined;
}

function entryOf(memory: Memory): SharedEntry {
  const { type, title, narrative, facts, concepts, at } = memory;
  const rest = { day: dayOf(at), concepts, files: memory.files.filter(isInProject) };
  if (type) return { ...rest, type, title, narrative, facts };
  // A summary's title is its request, and its facts quote commands and their output.
  const opening =
    sentencesIn(narrative)
      .find(({ text }) => !leadsIn(text.trim()))
      ?.text.replace(/^- |`/g, '') ?? narrative;
  return { ...rest, type: 'change', title: oneLine(opening, 140), narrative: accountOf(memory), facts: [] };
}

export function isInProject(file: string): boolean {
  return !win32.isAbsolute(file) && !/^~|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(file);
}
