import { expect, test } from 'vitest';
import { localTime } from '../contract/wording.ts';
import { boundsOfTime } from './periods.ts';

const WEDNESDAY = new Date('2026-03-04T10:30').getTime();

test.each([
  ['today', '2026-03-04'],
  ['Yesterday', '2026-03-03'],
  ['wed', '2026-03-04'],
  ['thursday', '2026-02-26'],
  ['7d', '2026-02-25'],
  ['2W', '2026-02-18'],
  ['2026-01-31', '2026-01-31'],
])('%s is the whole of %s', (text, day) => {
  const { since, until } = boundsOfTime(text, WEDNESDAY)!;
  expect([since, until].map(localTime)).toEqual([`${day} 00:00`, `${day} 23:59`]);
});

test('hours are exact, and anything else names no time', () => {
  expect(localTime(boundsOfTime('12h', WEDNESDAY)!.since)).toBe('2026-03-03 22:30');
  for (const text of ['', '7', '-1d', '2026-02-30', 'soon']) expect(boundsOfTime(text, WEDNESDAY)).toBeUndefined();
});
