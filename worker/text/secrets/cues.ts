import type { Span } from './span.ts';

/** One way of finding secrets. It reads a bounded stretch around a cue, or says how far it has read, so time stays linear. */
export interface Finder {
  /** The literals at which it has something to look at, in lower case. They match in any case. */
  cues: string[];
  /** Looks at the cue between `start` and `end`. It is not called for cues that start before the place that it returns. */
  look(text: string, start: number, end: number, found: Span[]): number;
}

/** Finds secrets in long runs of certain characters. */
export interface RunFinder {
  /** For each character's code: 0 if it ends a run, and else what it adds to the run's weight. */
  weights: Uint8Array;
  /** A lighter run is passed over. */
  lightest: number;
  /** Looks at the run around `at`, and gives its end. */
  look(text: string, at: number, found: Span[]): number;
}

interface Hit {
  finder: number;
  length: number;
}

/**
 * Looks for the cues of all finders in a single pass, with an Aho-Corasick automaton in flat tables. A regular
 * expression tries each of its alternatives at each character, which takes several times as long.
 */
export function scannerFor(finders: Finder[], runs: RunFinder): (text: string, found: Span[]) => void {
  const alphabet = [...new Set(finders.flatMap(({ cues }) => cues.flatMap((cue) => cue.split(''))))];
  const width = alphabet.length + 1;
  const symbolOf = new Uint8Array(0x1_00_00);
  for (const [index, letter] of alphabet.entries())
    symbolOf[letter.charCodeAt(0)] = symbolOf[letter.toUpperCase().charCodeAt(0)] = index + 1;

  // A state is a prefix of some cue. `next` has a row for each state, and `hits` the cues that end in it.
  const next = new Uint16Array(width * finders.flatMap(({ cues }) => cues).join('.').length + width);
  const hits: Hit[][] = [[]];
  for (const [finder, { cues }] of finders.entries()) {
    for (const cue of cues) {
      let state = 0;
      for (const letter of cue)
        state = next[state * width + (symbolOf[letter.charCodeAt(0)] ?? 0)] ||= hits.push([]) - 1;
      hits[state]?.push({ finder, length: cue.length });
    }
  }
  // Where a prefix cannot go on, it goes on as its longest suffix that is a prefix too.
  const queue = [{ state: 0, suffix: 0 }];
  for (const { state, suffix } of queue) {
    if (state !== 0) hits[state]?.push(...(hits[suffix] ?? []));
    for (let symbol = 1; symbol < width; symbol++) {
      const child = next[state * width + symbol];
      const fallback = state === 0 ? 0 : (next[suffix * width + symbol] ?? 0);
      if (child) queue.push({ state: child, suffix: fallback });
      else next[state * width + symbol] = fallback;
    }
  }
  // The loop below runs for every character, so its table holds each row's offset, negated where a cue ends.
  const steps = Int32Array.from(
    next.subarray(0, hits.length * width),
    (state) => (hits[state]?.length ? -state : state) * width,
  );
  const { weights, lightest } = runs;

  return (text, found) => {
    const { length } = text;
    let readUntil: number[] | undefined;
    let runEnd = 0;
    for (let row = 0, weight = 0, at = 0; at < length;) {
      const code = text.charCodeAt(at++);
      row = steps[row + (symbolOf[code] ?? 0)] ?? 0;
      const added = weights[code] ?? 0;
      // Zero where nothing is added, without a branch.
      weight = (weight + added) & (-added >> 31);
      if (weight >= lightest) {
        if (at > runEnd) runEnd = runs.look(text, at, found);
        weight = 0;
      }
      if (row >= 0) continue;
      row = -row;
      readUntil ??= [];
      for (const hit of hits[row / width] ?? [])
        if (at - hit.length >= (readUntil[hit.finder] ?? 0))
          readUntil[hit.finder] = finders[hit.finder]?.look(text, at - hit.length, at, found) ?? 0;
    }
  };
}
