import { subjectOf } from '../recall/subject.ts';
import { head } from '../text/text.ts';
import type { Thread } from './threads.ts';
import type { Work } from './turns.ts';

/** How much of a thread's subject some words take in, from 0 to 1. */
export type Coverage = (text: string) => number;

/** A line that has this many of the foremost terms says it all. */
const ENOUGH = 4;

const askedIn = ({ prompt }: Work): string[] => subjectOf(head(prompt, 400));
const saidIn = ({ title, narrative }: Work): string[] => subjectOf(`${title} ${head(narrative, 700)}`);

/** A thread is about the terms that both sides keep using, that its branch is named for, and that other work lacks. */
export class Keywords {
  readonly #turnsWith = new Map<string, number>();
  readonly #terms = new Map<Work, { asked: string[]; said: string[] }>();

  add(turn: Work): void {
    const terms = { asked: askedIn(turn), said: saidIn(turn) };
    this.#terms.set(turn, terms);
    for (const term of new Set([...terms.asked, ...terms.said]))
      this.#turnsWith.set(term, (this.#turnsWith.get(term) ?? 0) + 1);
  }

  /** Few turns have it, so two that do are about one thing. */
  isRare(term: string): boolean {
    return (this.#turnsWith.get(term) ?? 0) <= Math.max(3, this.#terms.size / 8);
  }

  of({ turns, changes, opens }: Thread): Coverage {
    const [asked, said] = [new Map<string, number>(), new Map<string, number>()];
    const count = (counts: Map<string, number>, terms: string[] = [], weight: number): void => {
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + weight);
    };
    const done = new Set((changes.length > 0 ? changes : turns).flatMap((turn) => this.#terms.get(turn)?.said ?? []));
    for (const [index, turn] of turns.entries()) {
      const weight = turn === changes[0] ? 2 : opens && index === 0 ? 1.2 : 0.6;
      count(asked, this.#terms.get(turn)?.asked, weight);
      count(said, this.#terms.get(turn)?.said, weight);
    }
    const named = subjectOf((changes.at(-1) ?? turns[0])?.branch?.split('/').at(-1) ?? '');
    count(asked, named, opens ? 3 : 1);
    const weights = new Map<string, number>();
    for (const term of new Set([...asked.keys(), ...said.keys()])) {
      const [inAsked = 0, inSaid = 0] = [asked.get(term), said.get(term)];
      const rarity = Math.min(2.5, Math.log(1 + this.#terms.size / (this.#turnsWith.get(term) ?? 1)));
      weights.set(term, rarity * Math.log1p(inAsked + inSaid) * (inAsked ? 1 : 0.35) * (done.has(term) ? 1 : 0.35));
    }
    const foremost = (values: number[]): number =>
      values
        .sort((a, b) => b - a)
        .slice(0, ENOUGH)
        .reduce((sum, weight) => sum + weight, 0);
    const whole = foremost([...weights.values()]) || 1;
    return (text) => foremost(subjectOf(text).map((term) => weights.get(term) ?? 0)) / whole;
  }
}
