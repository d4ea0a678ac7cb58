import type { Memory } from '../contract/memory.ts';
import { isGuess } from '../contract/standing.ts';
import type { Core } from '../core/core.ts';
import { isTakenBack } from './turn-fate.ts';
import { isWithheld } from './withheld.ts';

export function mayBeGiven(core: Core, memory: Memory): boolean {
  return memory.current && !isGuess(memory) && !isWithheld(core, memory) && !isTakenBack(core.db, memory);
}
