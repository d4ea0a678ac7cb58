// What later turns did to an earlier one's work. It is only ever a reason to prefer other words, or to quote the later ones.
import type { Rewrite } from '../contract/recap.ts';
import { promptsAfter } from '../conversations/prompts.ts';
import type { Core } from '../core/core.ts';
import { sentencesOf, titleOf } from '../observer/local/prose.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { subjectOf } from '../search/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { oneLine } from '../text/text.ts';
import { givingUpFinder } from './giving-up.ts';
import type { Keywords } from './keywords.ts';
import { filesBesideTests, isChange, type Piece } from './pieces.ts';
import { rewriteFinder } from './rewrites.ts';
import { oncePerTurn, type Work } from './work.ts';

const OBJECTS =
  /^(?:no\b(?! ?w)|nope|wait\b)|\b(?:revert|undo|roll ?back|(?:did|does)(?:n['’]?t| not) work|still (?:fail|broken)|not (?:great|good|right)|don['’]t like)/i;
export const DOUBTS =
  /^(?:no\b(?! ?w)|nope|wait\b|but\b|hm+|why\b|sorry)|\b(?:revert|undo|still|instead|renam|wrong|not (?:work|right|correct))/i;
const UNDOES =
  /^(?:- )?(?:I(?:['’]ve)? )?(?:completely )?(?:reverted|reversed|removed|dropped|deleted|renamed|replaced)\b(?! \()/i;
/** What is removed from one file has often only moved to another. */
const NAMES_CODE = /`|\w\.\w/;
/** How many of the later changes are read. */
const READ = 20;

export interface Sequel {
  /** The user's next words, if they seem to object. */
  objection?: string;
  /** The user's next words were doubtful, and its files were then changed again. */
  isDoubted: boolean;
  /** The next change of its conversation, if that was about as large and to the same files, so that it has the last word. */
  revision?: Work;
  rewrite?: Rewrite;
  /** The user's later sentence that gives up its work, or what these words speak of. */
  givingUp: (words: string) => string | undefined;
  /** The later statement that takes back what these words speak of. */
  undoing: (words: string) => { turn: Work; text: string } | undefined;
}

interface Undoing {
  turn: Work;
  sentence: string;
}

/** A turn's sequel is in its conversation, or in the next ones on its branch. */
export function sequelFinder(core: Core, pieces: Piece[], keywords: Keywords): (turn: Work) => Sequel {
  const changes = pieces.flatMap((piece) => piece.changes).sort((a, b) => a.at - b.at);
  const undoingsIn = oncePerTurn(undoingsOf);
  const rewriteOf = rewriteFinder(core.db, changes);
  const givingUpOf = givingUpFinder(pieces.flatMap(({ turns }) => turns));
  return oncePerTurn((turn) => {
    if (!isChange(turn)) return { isDoubted: false, undoing: () => undefined, givingUp: () => undefined };
    const next = changes.indexOf(turn) + 1;
    const later = changes
      .slice(next, next + 2 * READ)
      .filter(
        ({ projectId, sessionId, branch }) =>
          sessionId === turn.sessionId || (projectId === turn.projectId && branch === turn.branch),
      )
      .slice(0, READ);
    return {
      ...sequelOf(core, turn, later[0], later.flatMap(undoingsIn), keywords),
      rewrite: rewriteOf(turn),
      givingUp: (words) => givingUpOf(turn, words),
    };
  });
}

/** The sentences in which a turn says that it took something back. */
function undoingsOf(turn: Work): Undoing[] {
  return turn.narrative
    .split('\n')
    .flatMap(sentencesOf)
    .filter((sentence, index) => UNDOES.test(sentence) && (index === 0 || !NAMES_CODE.test(sentence)))
    .map((sentence) => ({ turn, sentence }));
}

function sequelOf(
  core: Core,
  turn: Work,
  next: Work | undefined,
  undoings: Undoing[],
  keywords: Keywords,
): Omit<Sequel, 'givingUp'> {
  const words = nextWords(core, turn);
  const own = filesBesideTests(turn);
  const redone =
    next?.sessionId === turn.sessionId && 2 * next.size >= turn.size
      ? own.filter((file) => next.files.includes(file))
      : [];
  const isDoubted = redone.length > 0 && [words, next?.prompt ?? ''].some((said) => DOUBTS.test(said.slice(0, 200)));
  const revision = isDoubted || (redone.length > 0 && redone.length === own.length) ? next : undefined;
  return {
    objection: OBJECTS.test(words) ? words : undefined,
    isDoubted,
    revision,
    undoing(claim) {
      if (/\b(?:remov|revert)/i.test(claim)) return undefined;
      const subject = subjectOf(claim);
      const likeness = (sentence: string): number => overlap(subject, subjectOf(sentence));
      const [found] = undoings
        .filter(({ sentence }) => {
          const terms = subjectOf(sentence);
          const shared = terms.filter((term) => term.length > 2 && subject.includes(term));
          return (
            (shared.some((term) => keywords.isRare(term)) &&
              shared.length >= Math.max(2, 0.6 * Math.min(subject.length, terms.length))) ||
            (claim.match(/`[^`]+`/g) ?? []).some((span) => sentence.slice(0, 60).includes(span))
          );
        })
        .sort((a, b) => likeness(b.sentence) - likeness(a.sentence));
      return found && { turn: found.turn, text: titleOf(found.sentence.replace(/^- /, '')) };
    },
  };
}

function nextWords(core: Core, { turnId, edited, pinned }: Work): string {
  const [next] = turnId === undefined || edited || pinned ? [] : promptsAfter(core.db, turnId, 1);
  return next && !isMessageWithheld(core, next) ? oneLine(next.text.replace(/^>.*/gm, ''), 100) : '';
}
