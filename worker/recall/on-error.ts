import { errorLines } from '../calls/errors.ts';
import { callById } from '../calls/stored.ts';
import type { Core } from '../core/core.ts';
import { head, trim } from '../core/text.ts';
import type { Finder } from '../finder/finder.ts';
import { stripTags } from '../ingest/strip-tags.ts';
import { getMemory } from '../memory/store.ts';
import { terms } from '../search/terms.ts';
import { first, memoryItems, type Pick } from './items.ts';
import type { PlacedReader } from './reader.ts';
import type { Item } from './render.ts';

const MOST = 2;
const HEADING = 'This error was seen before';

export function errorItems(core: Core, finder: Finder, reader: PlacedReader, error: string): Iterable<Item> {
  const lines = signatureOf(trim(stripTags(error).stripped, 8000));
  return first(
    MOST,
    memoryItems(
      core,
      reader.root,
      lines.flatMap((line) => picksFor(core, finder, reader, line)),
      reader,
    ),
  );
}

function signatureOf(output: string): string[] {
  return errorLines(output)
    .map((line) => head(line, 300))
    .filter((line) => terms(line).length >= 3)
    .slice(0, 2);
}

function picksFor(core: Core, finder: Finder, { projectId }: PlacedReader, line: string): Pick[] {
  void callById;
  return finder
    .match(line, { projectId, kinds: ['observation', 'note'], limit: 8 })
    .filter(({ id, coverage }) => coverage >= 0.7 && ['bugfix', 'gotcha'].includes(getMemory(core.db, id)?.type ?? ''))
    .map(({ id }) => ({ id, heading: HEADING, why: 'It names the same error' }));
}
