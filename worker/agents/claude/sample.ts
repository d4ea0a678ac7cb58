import { randomUUID } from 'node:crypto';
import type { Core } from '../../core/core.ts';
import { ingestObservation } from '../../ingest/observation.ts';
import { ingestPrompt } from '../../ingest/prompt.ts';
import { ingestSummary } from '../../ingest/summary.ts';
import { claudeResult, claudeUse } from './calls.ts';

const FOLDER = '/sample/cairn-sample-shop';
const TOTAL = `${FOLDER}/src/cart/total.ts`;
const TEST = { command: 'npm test -- cart', description: 'Run the cart tests' };

type Call = [tool: string, input: object, response: string, isError?: true];

const TURNS: { prompt: string; calls: Call[]; reply: string }[] = [
  {
    prompt: 'Cart totals are sometimes a cent off. Find out why and fix it.',
    calls: [
      [
        'Read',
        { file_path: TOTAL },
        'export function total(items: Item[]): number {\n  return sum(items.map((item) => item.price * item.count));\n}',
      ],
      [
        'Bash',
        TEST,
        'Exit code 1\nFAIL src/cart/total.test.ts\nAssertionError: expected 59.969999999999999 to be 59.97',
        true,
      ],
      [
        'Edit',
        {
          file_path: TOTAL,
          old_string: '  return sum(items.map((item) => item.price * item.count));',
          new_string:
            '  const cents = sum(items.map((item) => Math.round(item.price * 100) * item.count));\n  return cents / 100;',
        },
        '',
      ],
      ['Bash', TEST, 'Tests  12 passed (12)'],
    ],
    reply:
      'Fixed the cart total. The cause was that total() added prices as floating-point dollars, so rounding errors built up. It now adds whole cents.\n\nNext steps:\n- Check src/invoice/tax.ts, which multiplies prices the same way.',
  },
  {
    prompt: 'From now on, always store money as integer cents, never as floats.',
    calls: [],
    reply: 'Understood. New code will store money as integer cents and convert only for display.',
  },
];

/** Sends a made-up conversation through ingest, so that a newcomer can watch the real pipeline. */
export function addSample(core: Core): { sessionId: string } {
  const sessionId = `sample-${randomUUID()}`;
  core.db.transaction(() => {
    for (const { prompt, calls, reply } of TURNS) {
      const origin = { sessionId, agent: 'claude', cwd: FOLDER, promptId: randomUUID() };
      ingestPrompt(core, { ...origin, text: prompt });
      for (const [tool, input, response, isError = false] of calls) {
        ingestObservation(core, {
          ...origin,
          toolUseId: randomUUID(),
          use: claudeUse(tool, input),
          result: claudeResult(response, isError),
        });
      }
      ingestSummary(core, { ...origin, text: reply });
    }
  });
  return { sessionId };
}
