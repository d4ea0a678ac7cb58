// npm run bench -- [--size small|usual|large]… [NAME…]
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import type { Benchmark, Figure } from './figures.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', multiple: true } },
});
const sizes = z.array(z.enum(['small', 'usual', 'large'])).parse(values.size ?? ['usual']);
const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

const number = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 });

function row({ name, value, unit, floor, target }: Figure): string {
  const beside = floor === undefined ? ['', ''] : [number(floor), `${number(value / floor)}×`];
  return `| ${[name, `${number(value)} ${unit}`, ...beside, target ? `${target.text}: ${target.met ? 'met' : 'MISSED'}` : ''].join(' | ')} |`;
}

for (const size of sizes) {
  for (const name of positionals.length > 0 ? positionals : all) {
    const { default: benchmark } = (await import(`./${name}.bench.ts`)) as { default: Benchmark };
    console.log(`\n${name}, ${size}\n\n| Measure | Cairn | Floor | Ratio | Target |\n|---|---|---|---|---|`);
    console.log((await benchmark(size)).map(row).join('\n'));
  }
}
