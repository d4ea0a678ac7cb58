import type { Text } from './documents.ts';

/** In characters. A text with a title has one subject. Talk wanders, and one vector would blur what it says. */
const PASSAGE = { titled: 600, talk: 160 };
const MAX_PASSAGES = 8;
const MAX_TEXT = 3000;
const MAX_TITLE = 120;
const SENTENCE_END = /(?<=[.!?]\s|[。！？\n])/;

/** The pieces of a document that are embedded: whole sentences, each time after the title. */
export function passagesOf({ title, text }: Text): string[] {
  const start = text.slice(0, MAX_TEXT);
  // Two neighbouring passages are always longer than this together, so there are never too many.
  const length = Math.max(title ? PASSAGE.titled : PASSAGE.talk, (2 * start.length) / MAX_PASSAGES);
  const passages = [''];
  for (const sentence of start.split(SENTENCE_END)) {
    const last = passages.pop() ?? '';
    passages.push(...(last && last.length + sentence.length > length ? [last, sentence] : [last + sentence]));
  }
  return passages.map((passage) => `${title.slice(0, MAX_TITLE)}\n${passage}`.trim());
}
