// How many shapes of secret are redacted, how many lines of real source code are altered, and how fast.
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redactSecrets } from '../../worker/text/redact.ts';
import { CORPUS, REPOSITORY } from '../support/sandbox.ts';
import { SHAPE_SETS, tryShapes } from '../support/secret-shapes.ts';
import { atLeast, atMost, sample, type Benchmark, type Figure, type Size } from './figures.ts';

const FILES: Record<Size, number> = { small: 30, usual: 3000, large: 30_000 };
const SOURCES: [name: string, pattern: string][] = [
  ['JavaScript and TypeScript', join(REPOSITORY, 'node_modules/**/*.{js,cjs,mjs,ts}')],
  ['Markdown, JSON and YAML', join(REPOSITORY, 'node_modules/**/*.{md,json,yml,yaml}')],
  ['Python', '/usr/lib/python3*/**/*.py'],
  ['C and C++', '/usr/include/**/*.h'],
  ['Perl', '/usr/share/perl/*/**/*.pm'],
];

const benchmark: Benchmark = async (size) => {
  const figures = SHAPE_SETS.map((set) => {
    const { total, leaked } = tryShapes(set, redactSecrets);
    return atLeast(`Redacted, of the ${total} shapes in set ${set}`, 100 * (1 - leaked.length / total), '%', 95);
  });
  for (const [name, pattern] of SOURCES) figures.push(altered(name, sourceFiles(pattern, FILES[size])));
  if (!CORPUS) return figures;

  const lines = execFileSync('tar', ['-xOf', join(CORPUS, 'history.tar.xz'), '--wildcards', '*.jsonl'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const texts = lines
    .split('\n')
    .flatMap((line) =>
      line ? stringsOf((JSON.parse(line) as { message?: { content?: unknown } }).message?.content) : [],
    );
  const megabytes = texts.reduce((sum, { length }) => sum + length, 0) / 1e6;
  const speed = async (work: (text: string) => unknown): Promise<number> =>
    (1000 * megabytes) / Math.min(...(await sample(5, () => texts.map((text) => work(text)))));
  return [
    ...figures,
    altered('a real history, mostly Go and prose', texts),
    {
      name: 'Redacting that history',
      value: await speed(redactSecrets),
      unit: 'MB/s',
      floor: await speed((text) => JSON.parse(JSON.stringify(text))),
    },
  ];
};
export default benchmark;

/** Files from all over the pattern's matches, without the minified ones. */
function sourceFiles(pattern: string, count: number): string[] {
  const paths = globSync(pattern).toSorted();
  const step = Math.ceil(paths.length / count);
  return paths
    .filter((path, index) => index % step === 0 && statSync(path).isFile())
    .map((path) => readFileSync(path, 'utf8'))
    .filter((text) => text.length / text.split('\n').length < 200);
}

function stringsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}

/** Every altered line counts as wrong, though some hold a password from a test or an example. With no lines, the target is missed. */
function altered(name: string, texts: string[]): Figure {
  let [total, changed] = [0, 0];
  for (const text of texts) {
    const lines = text.split('\n');
    const left = new Set(redactSecrets(text).split('\n'));
    total += lines.length;
    changed += lines.filter((line) => !left.has(line)).length;
  }
  return atMost(`Altered, of ${total.toLocaleString('en')} lines of ${name}`, (100 * changed) / total, '%', 0.1);
}
