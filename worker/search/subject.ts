import { terms } from '../search-engine/terms.ts';
import { spellings, wordOf } from '../search-engine/tokenizer.ts';

/** Words that any request may hold, whatever it is about. */
const SHOP_TALK = new Set(
  terms(`actually add ahead already always another anything back bad better branch build change check code commit continue create current currently done else every
    everything explain fail feedback file find fine first fix follow get give go good great help hmm idea implement issue keep know last like lint local look make many maybe mean
    much need never new next now off one only out over pass pick plan put ready really redo remember remove review right run same say see seem show
    something start still stop sure take tell test thanks thing think time try two up update use want way well work write
    wrong yeah yet`),
);
/** An identifier, a path, a numbered ticket, a code span, or a capital letter or Latin word where prose would have none. */
const NAME =
  /`[^`\n]{2,60}`|[\w./-]*(?:[a-z][A-Z]|[a-z]_[a-z]|\w\.[a-z]{1,4}\b|[A-Z]{2,}-\d)[\w-]*|#\d{2,}|(?<=[\p{Ll},] )\p{Lu}[\p{L}\d]{2,}|(?<=[^\p{sc=Latin}\P{L}] ?)[A-Za-z]{3,}|[A-Za-z]{3,}(?= ?[^\p{sc=Latin}\P{L}])/gu;

const NAME_USES = 3;

/** The terms that say what a text is about. */
export function subjectOf(text: string): string[] {
  return terms(text).filter((term) => !SHOP_TALK.has(term));
}

/** The terms of its subject that a text uses most. An identifier counts for more than a word. */
export function mainTermsOf(text: string, most: number): string[] {
  const uses = new Map<string, number>();
  for (const { parts, wholes } of spellings(text).map(wordOf)) {
    for (const part of parts) uses.set(part, (uses.get(part) ?? 0) + 1);
    for (const whole of wholes.slice(-1)) uses.set(whole, (uses.get(whole) ?? 0) + NAME_USES);
  }
  return [...uses]
    .filter(([term]) => term.length > 1 && !SHOP_TALK.has(term))
    .sort(([, a], [, b]) => b - a)
    .slice(0, most)
    .map(([term]) => term);
}

/** The names in a text, each as the one term that stands for all of it. */
export function namesIn(text: string): string[] {
  const names = (text.match(NAME) ?? []).flatMap(spellings).flatMap((spelling) => {
    const { parts, wholes } = wordOf(spelling.split('/').at(-1) ?? '');
    return wholes.at(-1) ?? (parts.length === 1 ? parts : []);
  });
  return [...new Set(names)].filter((name) => name.length > 2 && !SHOP_TALK.has(name));
}

/** The names that a text has, however it writes them, among its other terms. */
export function allTermsOf(text: string): Set<string> {
  return new Set(spellings(text).flatMap((spelling) => [...wordOf(spelling).parts, ...wordOf(spelling).wholes]));
}
