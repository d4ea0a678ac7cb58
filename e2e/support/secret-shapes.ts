// Model-written sets of made-up secrets in their usual surroundings. docs/benchmarks.md says how each was written.
// Each secret is stored reversed and apart from its text, so that scanners do not take it for a real one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { FIXTURES } from './sandbox.ts';

export const SHAPE_SETS = 'abcdefghijklm'.split('');

const recordSchema = z.object({ shape: z.string(), text: z.string(), reversed: z.string() });
const SLOT = '⟦⟧';
/** A secret has leaked if this many of its characters in a row are left. */
const STRETCH = 8;

/** How many shapes a set has, and the names of those of which `clean` leaves a part. */
export function tryShapes(set: string, clean: (text: string) => string): { total: number; leaked: string[] } {
  const records = readFileSync(join(FIXTURES, `secrets/${set}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => recordSchema.parse(JSON.parse(line)));
  const leaking = records.filter(({ text, reversed }) => {
    const secret = reversed.split('').toReversed().join('');
    const cleaned = clean(text.replaceAll(SLOT, () => secret));
    const stretches = Array.from({ length: Math.max(1, secret.length - STRETCH + 1) }, (_, at) =>
      secret.slice(at, at + STRETCH),
    );
    return stretches.some((stretch) => cleaned.includes(stretch) && !text.includes(stretch));
  });
  return { total: records.length, leaked: leaking.map(({ shape }) => shape) };
}
