import type { MemoryDraft } from '../../contract/memory.ts';
import { head } from '../../text/text.ts';
import { overlap, terms } from '../../search-engine/terms.ts';
import type { AuditCandidate, Shortlisted, Verdict } from '../task/types.ts';
import { choiceOf, conceptsOf, type Choice } from './choice.ts';
import { ASKED } from './extract.ts';
import { SAID } from './rules.ts';

const NEGATION =
  /\b(?:never|not|no|don['’]?t|avoid|stop|nie(?:mals)?|nicht|nunca|jamais)\b|никогда|不要|永远不|ないで/i;
const RULE_WORDS =
  /\b(?:always|never|ever|every|avoid|stop|please|remember|prefer|from now on|going forward|make sure|must|should|us(?:e|ing))\b/gi;
/** Names from the code, numbers and the order of things, which a rewording keeps. */
const SPECIFIC = /\b(?:before\b|after\b|\d+(?:\.\d+)*|[a-z]+[A-Z]\w*|[a-zA-Z]+[_\d]\w*)/g;

/** The share of their terms that two titles, and then two whole accounts, have in common if one rewords the other. */
const ALIKE = { titles: 0.25, accounts: 0.45 };

type Relation = Verdict['relation'] | undefined;
type Memory = Omit<Shortlisted, 'id'>;

/** When in doubt a candidate is new: a repeat costs a line, and a wrong verdict loses a memory. */
export function auditLocally(candidate: AuditCandidate): Verdict | undefined {
  if (candidate.shortlist.length === 0) return undefined;
  const choice = choiceIn(candidate);
  const title = terms(candidate.title);
  let duplicate: Verdict | undefined;
  for (const other of candidate.shortlist) {
    const theirs = choice && choiceIn(other);
    let relation: Relation;
    if (theirs && conflict(choice, theirs)) relation = 'supersedes';
    else if (isQuote(candidate) && isRuling(other))
      relation = theirs ? ofChoices(choice, theirs) : ofRules(candidate, other);
    else if (isRuling(candidate) === isRuling(other)) relation = ofAccounts(candidate, title, other);
    if (relation === 'supersedes') return { relation, candidate: candidate.number, of: other.id };
    if (relation) duplicate ??= { relation, candidate: candidate.number, of: other.id };
  }
  return duplicate;
}

function isRuling({ type }: MemoryDraft): boolean {
  return type === 'decision' || type === 'preference';
}

/** A ruling that says little beyond its title. */
function isQuote(memory: MemoryDraft): boolean {
  const { title, narrative, facts } = memory;
  const room = narrative.startsWith(SAID) ? 60 : 10;
  return isRuling(memory) && facts.length === 0 && narrative.length <= title.length + room;
}

/** A longer text stands or falls with the choice in its title only if that is its subject. */
function choiceIn(memory: MemoryDraft): Choice | undefined {
  const choice = isRuling(memory) ? choiceOf(memory.title) : undefined;
  if (!choice || (memory.narrative.length <= 300 && !memory.narrative.includes('\n'))) return choice;
  return conceptsOf(choice).some((concept) => memory.concepts.includes(concept)) ? choice : undefined;
}

function conflict(a: Choice, b: Choice): boolean {
  const shared = sharedPurpose(a, b);
  if (shared === 0) return false;
  if ((a.dropped && a.dropped === b.chosen) || (b.dropped && b.dropped === a.chosen)) return true;
  return shared === 1 && Boolean(a.chosen && b.chosen) && a.chosen !== b.chosen;
}

function sharedPurpose(a: Choice, b: Choice): number | undefined {
  return a.purpose && b.purpose ? overlap(terms(a.purpose), terms(b.purpose)) : undefined;
}

function ofChoices(ours: Choice, theirs: Choice): Relation {
  const same = ours.chosen === theirs.chosen && (!ours.dropped || ours.dropped === theirs.dropped);
  return same && sharedPurpose(ours, theirs) !== 0 ? 'duplicate' : undefined;
}

/** One word tells two rules apart ("run the tests first", "run the linter first"), so a rewording swaps none. */
function ofRules(candidate: MemoryDraft, other: MemoryDraft): Relation {
  const [ours = [], theirs = []] = [candidate, other].map(({ title }) =>
    terms(title.replace(RULE_WORDS, '')).map((term) => head(term, 4)),
  );
  const [extra, missing] = [without(ours, theirs).length, without(theirs, ours).length];
  if (ours.length < 2 || (extra > 0 && missing > 0) || extra + missing > ours.length / 3) return undefined;
  if (namesOthers(candidate.title, other.title)) return undefined;
  if (NEGATION.test(candidate.title) === NEGATION.test(other.title)) return 'duplicate';
  return extra + missing === 0 ? 'supersedes' : undefined;
}

function ofAccounts(candidate: Memory, title: string[], other: Memory): Relation {
  const [older, newer] = candidate.at < other.at ? [candidate, other] : [other, candidate];
  const coversFiles = older.files.every((file) => newer.files.includes(file));
  if (!coversFiles && !newer.files.every((file) => older.files.includes(file))) return undefined;
  if (isSameTurn(older, newer)) {
    const addsNothing = newer.narrative === older.narrative && newer.files.length <= older.files.length;
    return addsNothing ? 'duplicate' : coversFiles ? 'supersedes' : undefined;
  }
  const [ourDiffs, theirDiffs] = [diffsOf(candidate), diffsOf(other)];
  if (ourDiffs === theirDiffs && ourDiffs.includes('`')) return 'duplicate';

  if (namesOthers(candidate.title, other.title) || overlap(title, terms(other.title)) < ALIKE.titles) return undefined;
  if (namesOthers(candidate.narrative, other.narrative)) return undefined;
  const [ours, theirs] = [termsOf(candidate), termsOf(other)];
  if (overlap(ours, theirs) < ALIKE.accounts) return undefined;
  const extra = without(ours, theirs);
  if (!ourDiffs || !theirDiffs) {
    // Notes and gotchas are kept for their details, so they repeat another memory only if they add no word.
    const loose = candidate.narrative.includes(ASKED) || candidate.facts.length > 0 || candidate.type === 'bugfix';
    const opposed = NEGATION.test(candidate.narrative) !== NEGATION.test(other.narrative);
    return !ourDiffs && (loose ? extra.length <= ours.length / 2 : extra.length === 0 && !opposed)
      ? 'duplicate'
      : undefined;
  }
  // Two accounts that read alike are different work if a word that sets one apart is in its diff.
  const [ourCode, theirCode] = [terms(ourDiffs), terms(theirDiffs)];
  const apart = (words: string[], code: string[], otherCode: string[]): boolean =>
    words.some((word) => code.includes(word) && !otherCode.includes(word));
  if (!coversFiles || apart(extra, ourCode, theirCode) || apart(without(theirs, ours), theirCode, ourCode))
    return undefined;
  // The same fix was made again another way, and only the later way is in the code.
  return overlap(ourCode, theirCode) >= ALIKE.accounts ? 'supersedes' : undefined;
}

/** A turn's batches share its request and some of its edits. Those that ran after its end share its account too. */
function isSameTurn(older: MemoryDraft, newer: MemoryDraft): boolean {
  return (
    older.narrative.includes(ASKED) &&
    newer.narrative.endsWith(older.narrative) &&
    diffsOf(older)
      .split('\n')
      .some((diff) => newer.facts.includes(diff))
  );
}

function namesOthers(text: string, other: string): boolean {
  const [ours = [], theirs = []] = [text, other].map((words): string[] => head(words, 4000).match(SPECIFIC) ?? []);
  return without(ours, theirs).length > 0 && without(theirs, ours).length > 0;
}

function diffsOf({ facts, files }: MemoryDraft): string {
  return facts.filter((fact) => files.includes(fact.slice(0, fact.indexOf(': ')))).join('\n');
}

function termsOf({ title, narrative }: MemoryDraft): string[] {
  return terms(`${title} ${narrative.replace(ASKED, '')}`);
}

function without(items: string[], others: string[]): string[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}
