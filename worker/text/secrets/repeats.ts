import { isChosen, isGenerated } from './near-password.ts';
import type { Span } from './span.ts';

/** Each costs a pass over the text. */
const MOST_SECRETS = 20;
const LENGTH = { least: 8, most: 200 };
/** A word that is used more often than this is a name in code, which was wrongly taken for a secret. */
const MOST_USES = 4;

/** A secret that one place gives away is one wherever else the text has it. A plain word may well mean something else there. */
export function findRepeats(text: string, found: Span[]): void {
  const secrets = found
    .filter(([start, end]) => end - start >= LENGTH.least && end - start <= LENGTH.most)
    .slice(0, MOST_SECRETS)
    .map((span) => text.slice(...span));
  for (const secret of new Set(secrets)) {
    const isKey = isGenerated(secret) || /^[\da-f-]{16,}$/.test(secret);
    if (!isKey && !isChosen(secret)) continue;
    const places: Span[] = [];
    for (let at = text.indexOf(secret); at !== -1; at = text.indexOf(secret, at + secret.length))
      places.push([at, at + secret.length]);
    if (isKey || places.length <= MOST_USES) for (const place of places) found.push(place);
  }
}
