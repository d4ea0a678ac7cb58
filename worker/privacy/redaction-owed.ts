// Stored text may predate today's rules. A migration notes that when the rules grow, and so does turning redaction off.
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { redactSecrets } from '../text/redact.ts';

/** What is still to be redacted: the rows, or only the traces that their old text has left in the file. */
const STAGES = ['nothing', 'traces', 'rows'] as const;
type Owed = (typeof STAGES)[number];

export function redactionOwed({ db, settings }: Core): Owed {
  return settings.redactSecrets ? (STAGES[readNumber(db, 'redaction owed') ?? 0] ?? 'rows') : 'nothing';
}

export function oweRedaction(db: Db, owed: Owed): void {
  writeNumber(db, 'redaction owed', STAGES.indexOf(owed));
}

/** Model calls wait until the rows are redacted. An agent cannot, so what it is given meanwhile is redacted on its way. */
export function safeForAgent(core: Core, text: string): string {
  return redactionOwed(core) === 'rows' ? redactSecrets(text) : text;
}
