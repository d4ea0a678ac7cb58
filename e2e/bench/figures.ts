/** `usual` is the size that the targets name. `small` is about a hundredth of it, and `large` ten times it. */
export type Size = 'small' | 'usual' | 'large';

export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The same work with nothing of Cairn in it, timed in the same run. */
  floor?: number;
  /** As the docs word it, and whether this run met it. */
  target?: { text: string; met: boolean };
}

/** The default export of each `*.bench.ts`. */
export type Benchmark = (size: Size) => Promise<Figure[]>;

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))] ?? NaN;
}

/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The milliseconds of each of `runs` calls, one after another. */
export async function sample(runs: number, work: (run: number) => unknown): Promise<number[]> {
  const samples: number[] = [];
  for (let run = 0; run < runs; run++) samples.push(await timed(() => work(run)));
  return samples;
}

export function atMost(name: string, value: number, unit: string, limit: number, floor?: number): Figure {
  return { name, value, unit, floor, target: { text: `≤ ${limit}`, met: value <= limit } };
}

export function atLeast(name: string, value: number, unit: string, limit: number, floor?: number): Figure {
  return { name, value, unit, floor, target: { text: `≥ ${limit}`, met: value >= limit } };
}
