import type { z } from 'zod';

const TYPES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const UNITS: Partial<Record<string, string>> = { string: ' characters', array: ' items' };

/** A schema's complaint in words for a user. Undefined where the validator's own are plain enough. */
export function plainError(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type')
    return issue.input === undefined ? 'Must be given' : `Must be ${TYPES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `Must be ${issue.values.map(String).join(' or ')}`;
  if (issue.code === 'invalid_format' && issue.format === 'url')
    return 'Must be an address that starts with http:// or https://';
  if (issue.code === 'too_big') return bound(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum);
  if (issue.code !== 'too_small') return undefined;
  if (issue.origin in UNITS && issue.minimum === 1) return 'Must not be empty';
  return bound(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum);
}

function bound(origin: string, side: string, limit: number | bigint): string {
  return `Must ${origin in UNITS ? 'have' : 'be'} ${side} ${limit}${UNITS[origin] ?? ''}`;
}
