import type { SemanticState } from '../contract/search.ts';
import { plural, count, size, localTime } from '../contract/wording.ts';
import { heldHint } from './held.ts';
import { withLink, type Context } from './link.ts';
import { print, printJson } from './terminal.ts';

export async function status(context: Context): Promise<void> {
  const now = await withLink(context, 'read', ({ ask }) => ask('status', {}));
  if (context.json) return printJson(now);

  const { pending, failed, summarized, cancelled } = now.messages;
  const row = (name: string, value: string): void => print({ text: name.padEnd(13), style: 'dim' }, value);
  row('Cairn', now.port === null ? 'not running' : `${now.health}, on port ${now.port}`);
  row('Data', context.paths.data);
  row('Observer', now.observer);
  row(
    'Messages',
    `${count(pending)} pending, ${count(failed)} failed, ${count(summarized)} summarized` +
      (cancelled > 0 ? `, ${count(cancelled)} cancelled` : ''),
  );
  row('Tool calls', `${count(now.toolCalls.paired)} paired, ${count(now.toolCalls.unpaired)} unpaired`);
  row('Memories', count(now.memories));
  row('Last stored', now.lastStoredAt === null ? 'nothing yet' : localTime(now.lastStoredAt));
  row('Search', searchState(now.semantic, now.unindexed));

  const warnings = [
    ...(now.capturePaused ? ['Capture is paused.'] : []),
    ...(now.heldTurns > 0 ? [heldHint(now.heldTurns)] : []),
    ...(now.paused ? [`The queue is paused until ${localTime(now.paused.retryAt)}: ${now.paused.reason}`] : []),
    ...now.problems.map(({ message }) => message),
  ];
  for (const text of warnings) print({ text, style: 'yellow' });
}

function searchState(semantic: SemanticState, unindexed: number): string {
  switch (semantic.state) {
    case 'off':
      return 'by keyword';
    case 'ready':
      return `by keyword and meaning${unindexed > 0 ? `; ${plural(unindexed, 'row')} to index` : ''}`;
    case 'downloading':
      return `by keyword; downloading the model (${size(semantic.received)} of ${size(semantic.total)})`;
    case 'broken':
      return `by keyword only: ${semantic.reason}`;
  }
}
