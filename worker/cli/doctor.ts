import { Refusal } from '../contract/rpc.ts';
import type { Check } from '../contract/status.ts';
import { withLink, type Context } from './link.ts';
import { EXIT, print, printJson } from './terminal.ts';

export interface DoctorOptions {
  reindex?: boolean;
}

export async function doctor(context: Context, { reindex }: DoctorOptions): Promise<void> {
  if (reindex) {
    await withLink(context, 'import', ({ ask }) => ask('search.rebuild', {}));
    if (!context.json) print('The search index was made anew.');
  }
  const checks = await withLink(context, 'read', ({ ask }) => ask('doctor', {})).catch(asCheck);
  if (checks.some(({ ok }) => !ok)) process.exitCode = EXIT.failed;
  if (context.json) return printJson(checks);

  const width = Math.max(...checks.map(({ name }) => name.length)) + 2;
  for (const { name, ok, detail, fix } of checks) {
    print(ok ? { text: '✓ ', style: 'green' } : { text: '✗ ', style: 'red' }, name.padEnd(width), detail);
    if (fix) print(' '.repeat(width + 2), { text: `Fix: ${fix}`, style: 'bold' });
  }
}

/** Bad settings, a damaged database or a hung worker stop every other check, and are the finding. */
function asCheck(error: unknown): Check[] {
  if (!(error instanceof Refusal)) throw error;
  return [{ name: 'Cairn', ok: false, detail: error.message, fix: 'Put that right, then run `cairn doctor` again.' }];
}
