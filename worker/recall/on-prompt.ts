import { MEMORY_KINDS } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { terms } from '../search-engine/terms.ts';
import type { Match, Search } from '../search/search.ts';
import { stripTags } from '../text/strip-tags.ts';
import { head } from '../text/text.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedRecipient } from './recipient.ts';
import type { Item } from './render.ts';

const MOST = 3;
const HEADING = 'May bear on this request';

/** Words that any request may hold, whatever it is about. */
const SHOP_TALK = new Set(
  terms(`add ahead already always another anything back bad better build change check code continue create done else every
    everything explain fail file find fine first fix get give go good great help keep know last like lint look make many maybe mean
    much need never new next now off one only out over pass pick put ready really redo remove right run same say see seem show
    something start still stop sure take tell test thanks thing think time try two up update use want way well work write
    wrong yet`),
);

/** Words of the prompt that are searched for. Each costs a lookup, and people put the request before what they paste. */
const MOST_WORDS = 24;

export function promptItems(core: Core, search: Search, recipient: PlacedRecipient, prompt: string): Iterable<Item> {
  const text = head(stripTags(prompt).stripped, 4000);
  const words = [...new Set(text.split(/\s+/))].filter((word) => terms(word).some((term) => !SHOP_TALK.has(term)));
  const subject = words.slice(0, MOST_WORDS).join(' ');
  const asked = terms(subject);
  if (asked.length < 2) return [];

  const relevant = search
    .match(subject, { projectId: recipient.projectId, kinds: [...MEMORY_KINDS], limit: 10 })
    .filter((match) => {
      const title = core.db.value<string>('SELECT title FROM memories WHERE id = ?', match.id) ?? '';
      return clearsBar(match, asked, terms(title));
    });
  // A turn's summary says less than its observations do.
  const turnOf = (id: number): number =>
    core.db.value<number>('SELECT turn_id FROM memory_sources JOIN jobs ON jobs.id = job_id WHERE memory_id = ?', id) ??
    -id;
  const toldAlready = new Set(relevant.filter(({ kind }) => kind !== 'summary').map(({ id }) => turnOf(id)));
  const picks = relevant
    .filter(({ id, kind }) => kind !== 'summary' || !toldAlready.has(turnOf(id)))
    .filter(({ score }) => score >= (relevant[0]?.score ?? 0) / 2)
    .map(({ id, matched }) => ({
      id,
      heading: HEADING,
      why: `Shares ${matched.length} telling words with the prompt`,
    }));
  return first(MOST, memoryItems(core, recipient.root, picks, recipient));
}

/**
 * Either the memory has most of what the prompt is about, or the prompt names what the memory is about: in one
 * breath, and in words that are not common in the project. One shared word is never enough.
 */
function clearsBar({ matched, coverage }: Match, asked: string[], title: string[]): boolean {
  if (matched.length < 2) return false;
  const places = asked.flatMap((term, place) => (title.includes(term) ? place : []));
  if (coverage >= 0.5 && (places.length > 0 || matched.length > 2)) return true;
  const together = places.some((place) => places.includes(place + 1));
  const averageWords = coverage * asked.length;
  return together && places.length >= title.length / 3 && averageWords >= 1.5;
}
