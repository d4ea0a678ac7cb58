import { head } from './text.ts';

const FENCED = /```[^]*?(?:```|$)|<(pasted[\w-]*)[^>]*>[^]*?(?:<\/\1[^>]*>|$)/g;
const QUOTED_LINE = /^(?:[ \t]*[>❯⏺⎿]| {4}|\t).*/gm;
/** A quotation of a sentence or more. Quotation marks around a word or a command do not make one. */
const QUOTATION =
  /"[^"]{25,}"|“[^”]{25,}”|„[^“”]{25,}[“”]|«[^»]{25,}»|「[^」]{8,}」|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){25,}'(?!\w)/g;
const SENTENCE = /(?:`[^`\n]*`|[^.!?。！？\n]|[.!?](?=\S)|(?<=\b(?:e\.g|i\.e|z\.B|vs))\.)+[.!?。！？]*/g;
const MAX_PROMPT = 20_000;

/**
 * A prompt with each part blotted out that it marks as someone else's: code, output and quotations. Every character
 * keeps its place, so a sentence that is found here can be quoted whole from the prompt.
 */
export function ownWords(prompt: string): string {
  const blot =
    (character: string) =>
    (part: string): string =>
      character.repeat(part.length);
  return head(prompt, MAX_PROMPT)
    .replace(FENCED, blot('\n'))
    .replace(QUOTED_LINE, blot('\n'))
    .replace(QUOTATION, blot('·'));
}

/** Each sentence with its place in the text. None runs over a line's end. */
export function sentencesIn(text: string): { text: string; start: number; end: number }[] {
  return Array.from(text.matchAll(SENTENCE), ({ 0: sentence, index }) => ({
    text: sentence.trim(),
    start: index,
    end: index + sentence.length,
  })).filter((sentence) => sentence.text);
}
