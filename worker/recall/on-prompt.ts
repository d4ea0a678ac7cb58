import { MEMORY_KINDS } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { head } from '../core/text.ts';
import type { Finder } from '../finder/finder.ts';
import { isMachineWritten } from '../ingest/prompt.ts';
import { stripTags } from '../ingest/strip-tags.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedReader } from './reader.ts';
import type { Item } from './render.ts';

const MOST = 3;

export function promptItems(core: Core, finder: Finder, reader: PlacedReader, prompt: string): Iterable<Item> {
  const text = head(stripTags(prompt).stripped, 2000);
  if (isMachineWritten(text)) return [];
  const picks = finder
    .match(text, { projectId: reader.projectId, kinds: [...MEMORY_KINDS], limit: 12 })
    .filter(({ coverage, matched }) => matched.length >= 2 && coverage >= 0.5)
    .map(({ id, matched }) => ({
      id,
      heading: 'May bear on this request',
      why: `Shares ${matched.length} words with the prompt`,
    }));
  return first(MOST, memoryItems(core, reader.root, picks, reader));
}
