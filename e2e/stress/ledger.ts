import assert from 'node:assert/strict';
import { MINUTE, startOfDay } from '../../worker/core/clock.ts';
import type { Db } from '../../worker/db/db.ts';
import type { Bill } from './provider.ts';

interface Call {
  at: number;
  stage: string;
  reserved: number;
  model: string | null;
  input: number | null;
  output: number | null;
}

/** A request follows its booking within this time, even on a busy machine. */
const SENT_WITHIN = MINUTE / 2;

/** Asserts that each request has a call of its own in the ledger, and that no request took its day past the cap. */
export function checkLedger(db: Db, bills: Bill[], afterCall: number): Record<string, number> {
  const calls = db
    .sql<Call>(
      'SELECT at, stage, reserved, model, input, output FROM model_calls LEFT JOIN model_usage ON call_id = id WHERE id > ? ORDER BY id',
    )
    .all(afterCall);
  const unmatched = new Set(calls);
  const billedByDay = new Map<number, number>();
  let nearestToCap = 0;

  for (const bill of bills) {
    const call = calls.find(({ model }) => model === bill.id) ?? uncountedCallOf(bill, [...unmatched]);
    assert.ok(call && unmatched.delete(call), `no call of its own was booked for ${JSON.stringify(bill)}`);
    const pair = JSON.stringify({ bill, call });
    assert.ok(fits(call, bill), `a request was not booked beforehand, for its own prompt: ${pair}`);
    assert.equal(call.input ?? bill.input, bill.input, pair);
    assert.equal(call.output ?? bill.output, bill.output, pair);
    assert.ok(bill.input + bill.output <= call.reserved, `a call went past its reservation: ${pair}`);

    const day = startOfDay(call.at);
    const billed = (billedByDay.get(day) ?? 0) + bill.input + bill.output;
    billedByDay.set(day, billed);
    assert.ok(billed <= bill.cap, `${billed} tokens were billed by ${JSON.stringify(bill)}`);
    // What this call might have used had to fit as well, beside all that may have been billed before it.
    const atRisk = call.reserved + mostBilledBefore(call, calls);
    assert.ok(atRisk <= bill.cap, `${atRisk} tokens were at risk with ${pair}`);
    nearestToCap = Math.max(nearestToCap, atRisk / bill.cap);
  }
  assert.deepEqual(
    [...unmatched].filter(({ input }) => input),
    [],
    'the ledger has spending that no request made',
  );

  return {
    requests: bills.length,
    matchedByCounts: calls.filter(({ model }) => model).length,
    bookedButNotSent: unmatched.size,
    billed: [...billedByDay.values()].reduce((sum, billed) => sum + billed, 0),
    nearestToCap: Number(nearestToCap.toFixed(3)),
  };
}

function mostBilledBefore(call: Call, calls: Call[]): number {
  return calls
    .slice(0, calls.indexOf(call))
    .filter(({ at }) => at >= startOfDay(call.at))
    .reduce(
      (sum, { input, output, reserved }) => sum + (input === null || output === null ? reserved : input + output),
      0,
    );
}

/** Only a request that was turned away may be booked as free. Any may have lost its counts to a kill. */
function uncountedCallOf(bill: Bill, calls: Call[]): Call | undefined {
  const fitting = calls.filter((call) => fits(call, bill));
  return fitting.find(({ input }) => input === 0 && bill.input === 0) ?? fitting.find(({ input }) => input === null);
}

function fits({ at, stage, reserved }: Call, bill: Bill): boolean {
  return (
    reserved === bill.reservation &&
    (stage === bill.kind || stage === 'test') &&
    at <= bill.at &&
    bill.at - at < SENT_WITHIN
  );
}
