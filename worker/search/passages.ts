import type { Text } from './documents.ts';

/** A vector blurs what a long text says, so each few sentences get their own. */
const PASSAGE = 400;
const MAX_PASSAGES = 6;
const MAX_TITLE = 120;
const SENTENCE_END = /(?<=[.!?]\s|[。！？\n])/;

/** The pieces of a document that are embedded. Each starts with the title. */
export function passagesOf({ title, text }: Text): string[] {
  const passages = [''];
  for (const sentence of text.slice(0, PASSAGE * MAX_PASSAGES).split(SENTENCE_END)) {
    const last = passages.pop() ?? '';
    passages.push(...(last && last.length + sentence.length > PASSAGE ? [last, sentence] : [last + sentence]));
  }
  return passages.slice(0, MAX_PASSAGES).map((passage) => `${title.slice(0, MAX_TITLE)}\n${passage}`.trim());
}
