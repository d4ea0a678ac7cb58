// Work that is dropped leaves no edit to count. Only the user says so, and those words are quoted with it.
import { DAY } from '../core/clock.ts';
import { typedSentences } from '../observer/local/request.ts';
import { subjectOf } from '../search/subject.ts';
import { oneLine } from '../text/text.ts';
import type { Work } from './work.ts';

/** It gives up whatever is at hand. */
const STARTS_OVER =
  /\bstart (?:\w+ )?(?:over|again from|afresh|fresh|from scratch)\b|\b(?:abandon|scrap|throw away) (?:th(?:e|is)|all) (?:\w+ )?(?:branch|approach|work)\b/i;
/** It names what it gives up, in the next few words. */
const DROPS =
  /\b(?:(?:don['’]t|do not) think we (?:need|want)|no longer (?:need|want)|get rid of|abandon|scrap|ditch)((?: (?!(?:to|but|and|or|so|in|for|from|at|if|since|because|anymore|again|completely|entirely)\b)[\w`.-]+){1,4})/i;
/** Later than this, the same word is likelier to mean something else. */
const WITHIN = 7 * DAY;
const LENGTH = { runUp: 40, rest: 110 };

/** Gives the first later sentence that starts over in a turn's conversation, or drops something that `words` name. */
export function givingUpFinder(turns: Work[]): (turn: Work, words: string) => string | undefined {
  const said = turns
    .filter(({ prompt, edited }) => !edited && givingUpIn(prompt))
    .sort((a, b) => a.at - b.at)
    .flatMap((later) =>
      typedSentences(later.prompt)
        .filter(givingUpIn)
        .map((sentence) => ({
          later,
          text: quoteOf(sentence),
          startsOver: STARTS_OVER.test(sentence),
          dropped: subjectOf(DROPS.exec(sentence)?.[1] ?? ''),
        })),
    );
  return ({ at, projectId, sessionId }, words) => {
    if (said.length === 0) return undefined;
    const subject = subjectOf(words);
    return said.find(
      ({ later, startsOver, dropped }) =>
        later.at > at &&
        later.at < at + WITHIN &&
        later.projectId === projectId &&
        (startsOver
          ? later.sessionId === sessionId
          : dropped.length > 0 && dropped.every((term) => subject.includes(term))),
    )?.text;
  };
}

function givingUpIn(text: string): RegExpExecArray | null {
  return STARTS_OVER.exec(text) ?? DROPS.exec(text);
}

/** A long run-up is left out by whole clauses, and the words that matter are never cut. */
function quoteOf(sentence: string): string {
  const { index = 0 } = givingUpIn(sentence) ?? {};
  const start = index > LENGTH.runUp ? (/^.*[:;] /.exec(sentence.slice(0, index))?.[0].length ?? 0) : 0;
  return `${start > 0 ? '…' : ''}${oneLine(sentence.slice(start), index - start + LENGTH.rest)}`;
}
