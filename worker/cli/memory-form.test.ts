import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween, formOf } from './memory-form.ts';

const FIELDS = { title: 'Cache', type: 'decision', narrative: 'Use Redis.', facts: ['one\ntwo'], files: [] };
const FORM = formOf(FIELDS);

test('any text comes back from the form as it went in', () => {
  const piece = fc.constantFrom('=== Title ===', '===', '\\', '\n', ' ', '# a', 'é', '=== x ===');
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join('').trim());
  const roundTrip = fc.property(text, (narrative) => {
    expect(changesBetween(FORM, formOf({ ...FIELDS, narrative }))).toEqual({ narrative });
  });
  fc.assert(roundTrip, { seed: 15, numRuns: 500 });
});

test('only what was edited is a change, however the editor saves', () => {
  const saved = (form: string) => `\ufeff${form.replaceAll('\n', '\r\n')}\r\n\r\n`;
  expect(changesBetween(FORM, saved(FORM))).toEqual({});
  expect(changesBetween(FORM, ' \n')).toEqual({});
  const edited = `${FORM.replace('decision', 'Gotcha').replace('=== Files', '=== FILES')}\na.ts\n\n b.ts`;
  expect(changesBetween(FORM, saved(edited))).toEqual({ type: 'gotcha', files: ['a.ts', 'b.ts'] });
});

test('a form that cannot be read says why', () => {
  expect(() => changesBetween(FORM, 'Use Postgres.')).toThrow('=== Title ===');
  expect(() => changesBetween(FORM, `${FORM}=== Reason ===\nx`)).toThrow('no part called Reason');
  expect(() => changesBetween(FORM, `${FORM}=== Text ===\nx`)).toThrow('twice');
});
