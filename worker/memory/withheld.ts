// See privacy/withheld.ts.
import { win32 } from 'node:path';
import type { Memory } from '../contract/memory.ts';
import { isUsersOwn } from '../contract/standing.ts';
import type { Core } from '../core/core.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { touchedExcluded } from '../privacy/withheld.ts';
import { getMemory } from './read.ts';
import { turnsOf } from './turn-fate.ts';

/** A memory of an excluded project, about one of its files, or made of a turn that saw one. */
export function isWithheld(core: Core, memory: Memory): boolean {
  const { id, projectId, sessionId, files } = memory;
  // A file of another project is stored with its whole path.
  if (isKeptOut(core, { projectId, sessionId, folders: files.filter((file) => win32.isAbsolute(file)) })) return true;
  return (
    excludesAnything(core) && !isUsersOwn(memory) && turnsOf(core.db, id).some((turn) => touchedExcluded(core, turn))
  );
}

/** The same by id, which reads nothing while nothing is excluded. */
export function isWithheldById(core: Core, id: number): boolean {
  const memory = excludesAnything(core) ? getMemory(core.db, id) : undefined;
  return memory !== undefined && isWithheld(core, memory);
}
