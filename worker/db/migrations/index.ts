import { agents } from './002/agents.ts';
import { core } from './001/core.ts';
import { imports } from './001/imports.ts';
import { recall } from './001/recall.ts';
import { search } from './001/search.ts';

/**
 * Migration n takes a database from format n - 1 to n. Each is literal text, and a test pins the hash of
 * every released one. Foreign keys are off while it runs, so it may rebuild a table, and nothing cascades.
 */
export const MIGRATIONS: readonly string[] = [[core, search, recall, imports].join('\n'), agents];
