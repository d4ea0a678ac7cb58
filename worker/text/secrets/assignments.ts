// Finds a value by the secret's name that stands before it.
import type { Finder } from './cues.ts';
import { findFurtherValues, linkedValue } from './links.ts';
import { isTwoWordName, LONGEST_NAME, NAME_CUES, secrecyOf } from './names.ts';
import { mentionedSecret } from './prose.ts';
import { lineAfter, lineBefore, matchAt } from './span.ts';
import { wholeValue } from './values.ts';
import { secretIn } from './weighing.ts';

const REST_OF_NAME = /[\w-]{0,80}/y;
/** Most cues are the middle of some other word, as in `author` and `inside`. That is quick to rule out. */
const MID_WORD =
  /(?<=[a-z])(?!(?:w(?:or)?d|wort|phrase|code|entials?|nature|[cs]e|orization|e|d|s|key|token|pass|pwd?)?(?![a-z]))[a-z]/y;
/** Test runners print `PASS: TestName`, while a shell sets `PASS=x` and FTP sends `PASS x`. */
const PASS_WITH_VALUE = /=| \S{1,100}\r?$/my;

export const assignments: Finder = {
  cues: NAME_CUES,
  look(text, cueStart, cueEnd, found) {
    if (matchAt(MID_WORD, text, cueEnd)) return 0;
    const start = startOfName(text, cueStart);
    const end = cueEnd + (matchAt(REST_OF_NAME, text, cueEnd)?.[0].length ?? 0);
    const name = text.slice(start, end);
    const secrecy = secrecyOf(withWordBefore(text, start, name));
    if (!secrecy || (name === 'PASS' && !matchAt(PASS_WITH_VALUE, text, end))) return end;

    const linked = linkedValue(text, end);
    const assigned =
      linked &&
      secretIn({
        ...linked,
        name,
        secrecy,
        before: lineBefore(text, start, 60),
        after: lineAfter(text, linked.value.span[1], 200),
      });
    const span = assigned ?? mentionedSecret(text, [start, end], secrecy);
    if (!span) return end;
    const whole = wholeValue(text, span);
    found.push(whole);
    return Math.max(end, findFurtherValues(text, whole[1], /s$/i.test(name), found));
  },
};

/** A name runs back over dots too, since `api.key` and `cache.key` differ. */
function startOfName(text: string, cueStart: number): number {
  let start = cueStart;
  while (start > cueStart - LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The `n` of an escaped line break is no part of it.
  return text.charAt(start - 1) === '\\' && start < cueStart ? start + 1 : start;
}

function withWordBefore(text: string, start: number, name: string): string {
  const word = name.length <= 6 && text.charAt(start - 1) === ' ' && /\w*(?= $)/.exec(lineBefore(text, start, 14))?.[0];
  return word && isTwoWordName(word, name) ? `${word} ${name}` : name;
}
