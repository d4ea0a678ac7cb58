// What later turns did to an earlier one's work. It is only ever a reason to prefer other words, or to quote the later ones.
import { promptsAfter } from '../conversations/prompts.ts';
import type { Db } from '../db/db.ts';
import { sentencesOf, titleOf } from '../observer/local/prose.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { oneLine } from '../text/text.ts';
import { isTest } from './threads.ts';
import type { Work } from './turns.ts';

const OBJECTS =
  /^(?:no\b(?! ?w)|nope|wait\b)|\b(?:revert|undo|roll ?back|(?:did|does)(?:n['’]?t| not) work|still (?:fail|broken)|not (?:great|good|right)|don['’]t like)/i;
const UNDOES =
  /^(?:- )?(?:I(?:['’]ve)? )?(?:completely )?(?:reverted|reversed|removed|dropped|deleted|renamed|replaced)\b/i;
/** What is removed from one file has often only moved to another. */
const NAMES_CODE = /`|\w\.\w/;
/** How many of the later changes are read. */
const READ = 20;

export interface Sequel {
  /** The user's next words, if they seem to object. */
  objection: string | undefined;
  /** The next change to its files was about as large, so the details of its account may no longer hold. */
  isReworked: boolean;
  /** The memory of the next change, if that was to all of its files but tests. */
  revisedIn: number | undefined;
  /** The later statement that takes back what these words speak of. */
  undoing: (words: string, outcome?: string) => string | undefined;
}

/** `after` are the changes that came after this one, in its conversation or on its branch. */
export function sequelOf(db: Db, turn: Work, after: Work[], isRare: (term: string) => boolean): Sequel {
  const own = new Set(turn.files);
  const later = after.slice(0, READ);
  const next = later.find(({ files }) => files.some((file) => own.has(file)));
  const undoings = later.flatMap(({ narrative }) =>
    narrative
      .split('\n')
      .flatMap(sentencesOf)
      .filter((sentence) => UNDOES.test(sentence) && !NAMES_CODE.test(sentence)),
  );
  const [opening = ''] = sentencesOf(next?.narrative.split('\n', 1)[0] ?? '');
  const reverted = next === after[0] && /^Reverted\.?$/i.test(opening) ? 'Reverted' : undefined;
  return {
    objection: objectionTo(db, turn),
    revisedIn: next === after[0] && next?.sessionId === turn.sessionId && revises(next, turn) ? next.id : undefined,
    isReworked:
      next !== undefined &&
      next === after[0] &&
      2 * next.size >= turn.size &&
      2 * next.files.filter((file) => own.has(file)).length >= own.size,
    undoing(words, outcome = '') {
      if (reverted || UNDOES.test(words) || UNDOES.test(outcome)) return reverted;
      const subject = subjectOf(words);
      const likeness = (sentence: string): number => overlap(subject, subjectOf(sentence));
      const [found] = undoings
        .filter((sentence) => {
          const terms = subjectOf(sentence);
          const shared = terms.filter((term) => term.length > 2 && subject.includes(term));
          return shared.some(isRare) && shared.length >= Math.max(2, 0.6 * Math.min(subject.length, terms.length));
        })
        .sort((a, b) => likeness(b) - likeness(a));
      return found && titleOf(found.replace(/^- /, ''));
    },
  };
}

function revises(next: Work, turn: Work): boolean {
  const own = turn.files.filter((file) => !isTest(file));
  return own.length > 0 && 2 * next.size >= turn.size && own.every((file) => next.files.includes(file));
}

function objectionTo(db: Db, { turnId, edited, pinned }: Work): string | undefined {
  const [next] = turnId === undefined || edited || pinned ? [] : promptsAfter(db, turnId, 1);
  const words = oneLine(next?.text ?? '', 100);
  return OBJECTS.test(words) ? words : undefined;
}
