import { entriesCut, plainText } from './clean.ts';
import { trim } from './text.ts';

/** In characters, and many times what is stored of any text. */
const ROOM = { all: 8_000_000, string: 1_000_000, least: 200 };
/** What a value counts for beside its characters. */
const VALUE_SIZE = 50;

/**
 * Cuts a huge JSON value down, so that cleaning it is quick and gives what cleaning the whole would. An entry may take
 * half of the room that is left, so a huge one leaves room for those after it. The result has not been cleaned.
 */
export function abridged(json: unknown): unknown {
  let used = 0;
  const walk = (value: unknown, room: number): unknown => {
    used += VALUE_SIZE;
    if (typeof value === 'string') {
      const keep = Math.min(room, ROOM.string);
      // What the tags hide goes before the cut, which might take a tag. An empty pair stays, for the privacy gate.
      const text = value.length <= keep ? value : trim(plainText(value, '<private></private>'), keep);
      used += text.length;
      return text;
    }
    if (typeof value !== 'object' || value === null) return value;

    const end = used + room;
    const isList = Array.isArray(value);
    const keys = isList ? [] : Object.keys(value);
    const values: unknown[] = isList ? value : Object.values(value);
    const kept: [unknown, unknown][] = [];
    for (const [index, inner] of values.entries()) {
      const share = Math.floor((end - used) / 2);
      if (share < ROOM.least) {
        kept.push(['…', entriesCut(values.length - index, values.at(-1))]);
        break;
      }
      kept.push([isList ? '' : walk(keys[index], share), walk(inner, share)]);
    }
    return isList ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  };
  return walk(json, ROOM.all);
}
