/** Grouped by hand: Intl would load megabytes of locale data into the worker and each command. */
export function count(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** In the user's time zone, as `2026-03-14 09:26`. */
export function localTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

/** In the user's time zone, as `2026-03-14`. */
export function dayOf(at: number): string {
  return localTime(at).slice(0, 10);
}

/** What a reader must know of a search result besides its text. */
export function remarkOn({ current, replacesMatch }: { current: boolean; replacesMatch: boolean }): string | undefined {
  if (!current) return 'outdated';
  return replacesMatch ? 'replaces an earlier match' : undefined;
}

export function conflictsNote(total: number): string {
  return `${plural(total, 'memory was', 'memories were')} edited on both machines. The later edit holds, and the earlier is kept beside it:`;
}

/** What a shared file lacks, a line for each reason. */
export function leftOutLines(leftOut: { id: number; reason: string }[] = []): string[] {
  return [...Map.groupBy(leftOut, ({ reason }) => reason)].map(([reason, left]) => {
    const ids = left.slice(0, 10).map(({ id }) => `#${id}`);
    return `Left out (${reason}): ${ids.join(', ')}${left.length > ids.length ? ` and ${count(left.length - ids.length)} more` : ''}`;
  });
}

export const WHY_HELD =
  "No hook of Cairn's ran in them, and Claude Code's settings changed before Cairn could read them, so the plugin may have been turned off. None of their text is stored. They can be taken in for as long as Claude Code keeps their transcripts, 30 days by default.";

export function heldNote(turns: number): string {
  return `${plural(turns, 'turn is', 'turns are')} held out.`;
}

export function heldStillNote(turns: number): string {
  return `${plural(turns, 'turn')} could not be taken in: the transcript is gone, or the project is now excluded or has Cairn turned off.`;
}
