import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './span.ts';

/** As much of a secretlint rule as Cairn uses. Its own runner is asynchronous, and text is cleaned inside transactions. */
interface Rule {
  meta: { type: string };
  create(
    context: { createTranslator(): () => string; report(finding: { range: Span }): void },
    options: object,
  ): { file(source: { content: string; ext: string }): void };
}

let reported = false;
const scanners = (rules as unknown as Rule[])
  // The other type lets a comment in the text switch the rules off.
  .filter(({ meta }) => meta.type === 'scanner')
  .map((rule) => rule.create({ createTranslator: () => () => '', report: () => (reported = true) }, {}));

/** Whether secretlint knows this token as a provider's. It is asked about single short tokens, which bounds its time. */
export function isKnownToSecretlint(token: string): boolean {
  reported = false;
  for (const scanner of scanners) scanner.file({ content: token, ext: '' });
  return reported;
}
