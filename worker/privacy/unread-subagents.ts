// A turn's reply may quote what its subagent saw in an excluded project, and a subagent's transcript is read last.
// So model calls wait while such transcripts are being caught up on.
import type { Core } from '../core/core.ts';
import { excludesAnything } from './exclusion.ts';

const readings = new WeakMap<Core, number>();

export async function whileSubagentsAreUnread(core: Core, read: () => Promise<void>): Promise<void> {
  readings.set(core, (readings.get(core) ?? 0) + 1);
  try {
    await read();
  } finally {
    readings.set(core, (readings.get(core) ?? 1) - 1);
    if (excludesAnything(core)) core.changed('activity');
  }
}

export function awaitsSubagents(core: Core): boolean {
  return Boolean(readings.get(core)) && excludesAnything(core);
}
