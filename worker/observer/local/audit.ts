import type { MemoryDraft } from '../../contract/memory.ts';
import { head } from '../../core/text.ts';
import { overlap, terms } from '../../search/terms.ts';
import type { AuditCandidate, Verdict } from '../types.ts';
import { choiceOf, type Choice } from './choice.ts';
import { ASKED } from './extract.ts';

const NEGATION =
  /\b(?:never|not|no|don['’]?t|avoid|stop|nie(?:mals)?|nicht|nunca|jamais)\b|никогда|不要|永远不|ないで/i;
const RULE_WORDS =
  /\b(?:always|never|don['’]?t|avoid|stop|please|remember|prefer|from now on|going forward|make sure|must|should)\b/gi;
/** Names from the code and numbers, which a rewording keeps. */
const SPECIFIC = /\b(?:\d+(?:\.\d+)*|[a-z]+[A-Z]\w*|[a-zA-Z]+[_\d]\w*)/g;

/** When in doubt a candidate is new: a repeat costs a line, and a wrong verdict loses a memory. */
export function auditLocally(candidate: AuditCandidate): Verdict | undefined {
  let duplicate: Verdict | undefined;
  const choice = isRuling(candidate) ? choiceOf(candidate.title) : undefined;
  for (const other of candidate.shortlist) {
    const relation =
      isRuling(candidate) || isRuling(other) ? ofRulings(candidate, choice, other) : ofWork(candidate, other);
    if (relation === 'supersedes') return { relation, candidate: candidate.number, of: other.id };
    if (relation) duplicate ??= { relation, candidate: candidate.number, of: other.id };
  }
  return duplicate;
}

type Relation = Verdict['relation'] | undefined;

function isRuling({ type }: MemoryDraft): boolean {
  return type === 'decision' || type === 'preference';
}

function ofRulings(candidate: MemoryDraft, choice: Choice | undefined, other: MemoryDraft): Relation {
  if (!isRuling(candidate) || !isRuling(other)) return undefined;
  const theirs = choice && choiceOf(other.title);
  if (choice && theirs) {
    const shared = choice.purpose && theirs.purpose ? overlap(terms(choice.purpose), terms(theirs.purpose)) : undefined;
    if (shared === 0) return undefined;
    if (givesUp(choice, theirs) || givesUp(theirs, choice)) return 'supersedes';
    if (choice.chosen !== theirs.chosen)
      return shared === 1 && choice.chosen && theirs.chosen ? 'supersedes' : undefined;
    if (choice.dropped && choice.dropped !== theirs.dropped) return undefined;
    if (diffsOf(candidate)) return ofWork(candidate, other);
    return saysMore(candidate, other) ? undefined : 'duplicate';
  }
  // A section of a note is titled by its heading, which does not say what it holds.
  if (candidate.narrative.length > 300 || other.narrative.length > 300 || candidate.title.includes(' › '))
    return ofWork(candidate, other);
  const [ours = [], others = []] = [candidate, other].map(({ title }) =>
    terms(title.replace(RULE_WORDS, '').replace(/\b\d+\b/g, '')),
  );
  const [extra, missing] = [without(ours, others).length, without(others, ours).length];
  if (ours.length < 2 || (extra > 0 && missing > 0) || extra + missing > ours.length / 3) return undefined;
  const opposed = NEGATION.test(candidate.title) !== NEGATION.test(other.title);
  if (opposed) return extra + missing === 0 ? 'supersedes' : undefined;
  return namesOthers(candidate.title, other.title) ? undefined : 'duplicate';
}

function givesUp({ dropped }: Choice, { chosen }: Choice): boolean {
  return dropped !== undefined && dropped === chosen;
}

function ofWork(candidate: MemoryDraft, other: MemoryDraft): Relation {
  if (completes(candidate, other) || completes(other, candidate)) return 'supersedes';
  const sameFiles = candidate.files.some((file) => other.files.includes(file));
  if (!sameFiles && candidate.files.length > 0 && other.files.length > 0) return undefined;
  const [ourDiffs, theirDiffs] = [diffsOf(candidate), diffsOf(other)];
  if (ourDiffs.includes('`') && ourDiffs === theirDiffs) return 'duplicate';
  if (saysMore(candidate, other) || namesOthers(candidate.title, other.title)) return undefined;
  const titles = overlap(terms(candidate.title), terms(other.title));
  if (titles < 0.3 || namesOthers(candidate.narrative, other.narrative)) return undefined;
  const [ours, theirs] = [termsOf(candidate), termsOf(other)];
  if (!ourDiffs || !theirDiffs) return overlap(ours, theirs) >= (sameFiles ? 0.55 : 0.8) ? 'duplicate' : undefined;
  // Two accounts that read alike are different work if the words that set one apart are in its diff.
  const inDiff = without(terms(ourDiffs), terms(theirDiffs));
  const apart = without(ours, theirs).some((term) => inDiff.includes(term));
  return !apart && overlap(ours, theirs) >= 0.7 && without(candidate.files, other.files).length === 0
    ? 'duplicate'
    : undefined;
}

/** A batch from the middle of a turn has the request and no account yet. The turn's last batch tells all of it. */
function completes(whole: MemoryDraft, part: MemoryDraft): boolean {
  return (
    part.narrative.startsWith(ASKED) &&
    whole.narrative.endsWith(`\n${part.narrative}`) &&
    without(part.files, whole.files).length === 0
  );
}

function saysMore(candidate: MemoryDraft, other: MemoryDraft): boolean {
  return candidate.narrative.length > 2 * other.narrative.length + 100;
}

function namesOthers(text: string, other: string): boolean {
  const [ours = [], theirs = []] = [text, other].map((words): string[] => head(words, 4000).match(SPECIFIC) ?? []);
  return without(ours, theirs).length > 0 && without(theirs, ours).length > 0;
}

function diffsOf({ facts, files }: MemoryDraft): string {
  return facts.filter((fact) => files.includes(fact.slice(0, fact.indexOf(': ')))).join('\n');
}

function termsOf({ title, narrative }: MemoryDraft): string[] {
  return terms(`${title} ${head(narrative, 4000).replace(ASKED, '')}`);
}

function without(items: string[], others: string[]): string[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}
