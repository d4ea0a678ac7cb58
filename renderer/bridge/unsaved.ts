import { act } from './request.ts';

const holders = new Set<string>();

/** Says whether a part of the window holds typed text that closing it would lose. */
export function setUnsaved(holder: string, unsaved: boolean): void {
  const before = holders.size > 0;
  if (unsaved) holders.add(holder);
  else holders.delete(holder);
  if (before !== holders.size > 0) void act('host.holdsText', { holds: !before });
}
