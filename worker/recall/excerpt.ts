import { sentencesIn } from '../text/own-words.ts';
import { oneLine } from '../text/text.ts';
import { skipsCheck } from '../tool-calls/commands.ts';
import { allTermsOf } from '../search/subject.ts';

/** The terms that a reader is after, each with its weight. */
export type About = ReadonlyMap<string, number>;

export function aboutAll(terms: string[]): About {
  return new Map(terms.map((term) => [term, 1]));
}

/**
 * Cuts a text to a length: its first sentence, and the run of whole sentences that has most of `about`. Sentences picked
 * here and there would not read as anything.
 */
export function excerpter(text: string, about: About = new Map()): (length: number) => string {
  // A number in a list ends no sentence.
  const sentences = sentencesIn(text.replace(/^(?:- |\d+\. )/gm, ''))
    .map((sentence) => sentence.text)
    .filter((sentence) => !skipsCheck(sentence));
  const [opening = '', ...rest] = sentences;
  const hits = rest.map((sentence) =>
    [...allTermsOf(about.size > 0 ? sentence : '')].filter((term) => about.has(term)),
  );
  const worthOf = ({ start, end }: Run): number =>
    [...new Set(hits.slice(start, end).flat())].reduce((sum, term) => sum + (about.get(term) ?? 0), 0);
  return (length) => {
    const runs = rest
      .map((_, start) => runFrom(rest, start, length - opening.length))
      .map((run) => ({ ...run, worth: worthOf(run) }));
    const [first = { start: 0, end: 0, worth: 0 }] = runs;
    const best = runs.reduce((one, other) => (other.worth > one.worth * WORTH_A_GAP ? other : one), first);
    const pieces = [
      closed(opening),
      best.start > 0 && '…',
      ...rest.slice(best.start, best.end).map(closed),
      best.end < rest.length && '…',
    ];
    return oneLine(pieces.filter(Boolean).join(' '), length + 20).replace(/;$/, '.');
  };
}

interface Run {
  start: number;
  end: number;
}

/** How much better a later run must be than an earlier one. */
const WORTH_A_GAP = 1.25;

/** As many sentences as fit. A lead-in means nothing without what it leads to. */
function runFrom(sentences: string[], start: number, length: number): Run {
  let end = start;
  while (end < sentences.length && (length -= (sentences[end]?.length ?? 0) + 2) >= 0) end++;
  while (end > start && sentences[end - 1]?.endsWith(':')) end--;
  return { start, end };
}

function closed(sentence: string): string {
  return !sentence || /[.!?:。！？：]$/.test(sentence) ? sentence : `${sentence};`;
}
