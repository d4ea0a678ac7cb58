import type { RecapConversation } from '../contract/recap.ts';
import { promptsAfter } from '../conversations/prompts.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { head } from '../text/text.ts';
import type { Work } from './turns.ts';
import { wordingOfChange, wordingOfRequest } from './wording.ts';

export interface Highlight {
  line: RecapConversation['lines'][number];
  /** Where not all fit, the highest are shown. */
  worth: number;
}

/** Only ever a reason to leave a turn out. */
const OBJECTS =
  /^(?:no\b(?! ?w)|nope|wait\b)|\b(?:revert|undo|roll ?back|(?:did|does)(?:n['’]?t| not) work|still (?:fail|broken))/i;
/** Lines that share so much of their terms say the same. */
const ALIKE = 0.5;

/** What may be told of one conversation's turns on one branch, the most worthwhile first. */
export function highlightsOf(db: Db, turns: Work[]): Highlight[] {
  const theme = themeOf(turns);
  const changes = turns.filter(({ files, kind }) => files.length > 0 || kind !== 'summary');
  const candidates = (changes.length > 0 ? changes : turns).map((turn, index): Highlight => {
    const { text, asked, clarity } = (changes.length > 0 ? wordingOfChange : wordingOfRequest)(turn, theme);
    const size = changes.length > 0 ? Math.log2(1 + turn.edits + turn.files.length) : -Math.min(index, 3);
    const worth = clarity + size - (isObjectedTo(db, turn) ? 4 : 0);
    return { line: { memoryId: turn.id, at: turn.at, text, asked }, worth };
  });
  const chosen: (Highlight & { subject: string[] })[] = [];
  for (const candidate of candidates.sort((a, b) => b.worth - a.worth)) {
    const subject = subjectOf(candidate.line.text);
    if (!chosen.slice(0, 50).some((other) => overlap(subject, other.subject) >= ALIKE))
      chosen.push({ ...candidate, subject });
  }
  return changes.length > 0 ? chosen : chosen.slice(0, 1);
}

function isObjectedTo(db: Db, { turnId, edited, pinned }: Work): boolean {
  const [next] = turnId === undefined || edited || pinned ? [] : promptsAfter(db, turnId, 1);
  return OBJECTS.test(head(next?.text ?? '', 120));
}

/** A term is central if it is in the branch's name or the opening request, or if many turns have it. */
function themeOf(turns: Work[]): (term: string) => number {
  const [first] = turns;
  const named = new Set(subjectOf(first?.branch?.split('/').at(-1) ?? ''));
  const opening = new Set(subjectOf(head(first?.sections?.request ?? '', 300)));
  const counts = new Map<string, number>();
  for (const { title, narrative, sections } of turns)
    for (const term of subjectOf(`${title} ${sections?.request ?? ''} ${head(narrative, 400)}`))
      counts.set(term, (counts.get(term) ?? 0) + 1);
  return (term) =>
    named.has(term) ? 1 : (opening.has(term) ? 0.4 : 0) + (0.6 * ((counts.get(term) ?? 1) - 1)) / turns.length;
}
