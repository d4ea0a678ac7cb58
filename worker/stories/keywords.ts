import { subjectOf } from '../search/subject.ts';
import { head } from '../text/text.ts';
import type { Piece } from './pieces.ts';
import type { Work } from './work.ts';

/** The terms at the start of a turn's prompt, and of its account. */
export interface TurnTerms {
  asked: string[];
  said: string[];
}

/** How much a mention counts, by where it is. */
const MENTION = { branch: 3, firstChange: 2, firstTurn: 1.2, other: 0.6 };
/** For a term that only the agent used. */
const UNASKED = 0.35;
const RAREST = 2.5;

export function branchTermsOf({ branch }: Piece): string[] {
  return subjectOf(branch?.split('/').at(-1) ?? '');
}

/** A piece of work is about the terms that both sides keep using, that its branch is named for, and that other work lacks. */
export class Keywords {
  readonly #piecesWith = new Map<string, number>();
  readonly #terms = new Map<Work, TurnTerms>();
  #pieces = 0;

  add({ turns }: Piece): void {
    this.#pieces++;
    for (const term of new Set(turns.flatMap((turn) => Object.values(this.termsOf(turn)).flat() as string[])))
      this.#piecesWith.set(term, (this.#piecesWith.get(term) ?? 0) + 1);
  }

  termsOf(turn: Work): TurnTerms {
    const terms = this.#terms.get(turn) ?? {
      asked: subjectOf(head(turn.prompt, 400)),
      said: subjectOf(`${turn.title} ${head(turn.narrative, 700)}`),
    };
    this.#terms.set(turn, terms);
    return terms;
  }

  /** Few pieces have it, so two turns that do are about one thing. */
  isRare(term: string): boolean {
    return (this.#piecesWith.get(term) ?? 0) <= Math.max(2, this.#pieces / 5);
  }

  weightsIn(piece: Piece): Map<string, number> {
    const [mentions, asked] = [new Map<string, number>(), new Set(branchTermsOf(piece))];
    const count = (terms: string[], weight: number): void => {
      for (const term of terms) mentions.set(term, (mentions.get(term) ?? 0) + weight);
    };
    count([...asked], MENTION.branch);
    for (const [index, turn] of piece.turns.entries()) {
      const own = this.termsOf(turn);
      const weight = turn === piece.changes[0] ? MENTION.firstChange : index === 0 ? MENTION.firstTurn : MENTION.other;
      count([...own.asked, ...own.said], weight);
      for (const term of own.asked) asked.add(term);
    }
    return new Map(
      Array.from(mentions, ([term, times]) => {
        const rarity = Math.min(RAREST, Math.log(1 + (this.#pieces + 3) / (this.#piecesWith.get(term) ?? 1)));
        return [term, rarity * Math.log1p(times) * (asked.has(term) ? 1 : UNASKED)];
      }),
    );
  }
}
