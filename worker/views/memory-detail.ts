import type { MemoryDetail } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { briefsWhere, getMemory, sourcesOf } from '../memory/read.ts';
import { freshnessOf } from '../recall/freshness.ts';
import { evidenceOfMemory } from './evidence.ts';

export function memoryDetail(core: Core, id: number): MemoryDetail | null {
  const { db } = core;
  const memory = getMemory(db, id);
  if (!memory) return null;
  return {
    ...memory,
    freshness: freshnessOf(core, memory),
    replacement: briefsWhere(db, 'id = ?', memory.supersededBy)[0] ?? null,
    supersedes: briefsWhere(db, 'superseded_by = ? ORDER BY at DESC', id),
    sources: sourcesOf(db, id),
    evidence: evidenceOfMemory(db, id),
  };
}
