import { expect, test } from 'vitest';
import { seeded } from '../../e2e/support/random.ts';
import { Leaders } from './leaders.ts';
import { DIMENSIONS } from './model.ts';
import { PAGE_SIZE, SignPage, signQuery } from './sign-page.ts';
import { signsOf } from './vectors.ts';

test.each([1, 31, 700, PAGE_SIZE + 5])('a scan of %i passages ranks them as plain counting does', (count) => {
  const random = seeded(count);
  const query = Float32Array.from({ length: DIMENSIONS }, () => random.next() - 0.5);
  const vectors = Array.from({ length: count }, (_, index) =>
    index === 0 ? query : query.map((value) => value * (index % 9) * 0.1 + random.next() - 0.5),
  );
  const page = new SignPage();
  for (let start = 0, end; start < count; start = end) {
    end = start + random.int(1, 70);
    const some = vectors.slice(start, end);
    const ids = some.map((_, index) => start + index + 1);
    page.fill(ids, Int32Array.from(some.flatMap((vector) => [...signsOf(vector)])), 0);
  }
  const admits = (id: number): boolean => id % 5 !== 0;
  const leaders = new Leaders(40);
  page.scan(signQuery(query), leaders, admits);

  const weakest = query.map(Math.abs).sort().at(-signQuery(query).starts.length) ?? 0;
  const agreeing = (vector: Float32Array): number =>
    query.filter((value, at) => Math.abs(value) >= weakest && value > 0 === vector[at]! > 0).length;
  const counted = vectors.slice(0, PAGE_SIZE).map((vector, index) => ({ id: index + 1, level: agreeing(vector) }));
  const best = counted.filter(({ id }) => admits(id)).sort((a, b) => b.level - a.level);
  expect(leaders.ids()).toEqual(best.slice(0, 40).map(({ id }) => id));
});
