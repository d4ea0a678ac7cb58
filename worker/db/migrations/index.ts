import { agents } from './002/agents.ts';
import { lists } from './002/lists.ts';
import { privacy } from './002/privacy.ts';
import { profiles } from './002/profiles.ts';
import { core } from './001/core.ts';
import { imports } from './001/imports.ts';
import { recall } from './001/recall.ts';
import { search } from './001/search.ts';
import { projects } from './002/projects.ts';
import { receipts } from './002/receipts.ts';
import { replacements } from './002/search.ts';
import { secrets } from './002/secrets.ts';
import { sharing } from './002/sharing.ts';
import { spending } from './002/spending.ts';
import { titles } from './002/titles.ts';
import { truth } from './002/truth.ts';

const FORMAT_1 = [core, search, recall, imports];
const FORMAT_2 = [
  agents,
  truth,
  privacy,
  replacements,
  spending,
  projects,
  profiles,
  secrets,
  sharing,
  titles,
  receipts,
  lists,
];

/**
 * Migration n takes a database from format n - 1 to n. Each is literal text, and a test pins the hash of
 * every released one. Foreign keys are off while it runs, so it may rebuild a table, and nothing cascades.
 */
export const MIGRATIONS: readonly string[] = [FORMAT_1.join('\n'), FORMAT_2.join('\n')];
