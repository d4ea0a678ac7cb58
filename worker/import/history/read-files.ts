import { statSync } from 'node:fs';
import { sep } from 'node:path';
import { AGENTS } from '../../agents/agents.ts';
import type { Agent } from '../../agents/kit/agent.ts';
import { silenceOf } from '../../agents/kit/json-lines.ts';
import { plainStart } from '../../agents/kit/lines.ts';
import { passOver, type Reached } from '../../agents/kit/pass.ts';
import type { Cleaning, Step } from '../../agents/kit/steps.ts';
import { Refusal } from '../../contract/rpc.ts';
import { START_BYTES } from '../../core/files.ts';
import { failureOf, type Failure } from '../kit/importer.ts';

export interface Files {
  paths: string[];
  /** The folders that each agent writes to, by its name. */
  ownFolders: Record<string, string[]>;
  now: number;
  cleaning: Cleaning;
}

export interface Opened {
  kind: 'opened';
  agent: string;
  /** It is in the agent's own folders. So the agent may be in mid-turn, and may even have asked for this import. */
  isOwn: boolean;
  /** As `History.parentOf` gives it. */
  parent?: string;
}

/** Each file gives its steps, if it is JSON Lines, and then `closed`. */
export type Read = Opened | Step | Reached | { kind: 'closed'; failure?: Failure };

/** All of an import that needs no store. */
export async function* readFiles(files: Files): AsyncGenerator<Read[]> {
  for (const path of files.paths) {
    try {
      yield* readFile(path, files);
      yield [{ kind: 'closed' }];
    } catch (error) {
      yield [{ kind: 'closed', failure: failureOf(error) }];
    }
  }
}

async function* readFile(path: string, { ownFolders, now, cleaning }: Files): AsyncGenerator<Read[]> {
  const { size, mtimeMs } = statSync(path);
  const start = await plainStart({ path, size }, START_BYTES);
  const agent = agentOf(start, path);
  if (!agent?.history) {
    if (start.toString().trim()) throw new Refusal('It is not the history of an agent that Cairn knows.');
    return;
  }
  const isOwn = Boolean(ownFolders[agent.name]?.some((folder) => path.startsWith(folder + sep)));
  yield [{ kind: 'opened', agent: agent.name, isOwn, parent: agent.history.parentOf?.(path) }];
  const format = agent.history.lineFormat;
  if (!format) return;
  const file = { path, format, size, mtimeMs };
  yield* passOver(file, { cleaning, ...silenceOf(file, { now, mayGrow: isOwn, importing: true }) });
}

/** The agent whose telltale comes first in a file. */
export function agentOf(start: Buffer, path: string): Agent | undefined {
  let first: { agent?: Agent; at: number } = { at: Infinity };
  for (const agent of AGENTS) {
    const at = agent.history?.recognisesAt(start, path, first.at) ?? Infinity;
    if (at < first.at) first = { agent, at };
  }
  return first.agent;
}
