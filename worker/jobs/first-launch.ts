import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';

const FIRST_LAUNCH = 'first launch';

/** A store that an earlier version filled was first launched when it began to capture. */
export function noteFirstLaunch({ db, clock }: Core): void {
  if (readNumber(db, FIRST_LAUNCH) !== undefined) return;
  const firstCapture = db.value<number | null>(
    'SELECT min(ingested_at) FROM pending_messages WHERE job_id = (SELECT min(id) FROM jobs WHERE import_id IS NULL)',
  );
  writeNumber(db, FIRST_LAUNCH, firstCapture ?? clock.now());
}

/**
 * Work from before the first launch is history, even in a file that was just rewritten or copied here, and no model is
 * paid for it unasked. What happens now never is, even if the clock has been set back since.
 */
export function isHistory({ db, clock }: Core, at: number): boolean {
  return at < clock.now() - MINUTE && at < (readNumber(db, FIRST_LAUNCH) ?? 0);
}
