import type { Connection } from '../contract/status.ts';
import { withLink, type Context } from './link.ts';
import { print, printJson, say } from './terminal.ts';

export async function connect(context: Context): Promise<void> {
  const { connection, running } = await withLink(context, 'read', async ({ ask }) => ({
    connection: await ask('plugin.connect', {}),
    running: (await ask('status', {})).port !== null,
  }));
  if (context.json) printJson(connection);
  else print('Connected. Conversations that Claude Code starts from now on use Cairn.');
  if (!running) say('Cairn is not running. Start it with `cairn`, or without a window with `cairn serve`.');
  warnOfClaudeMem(connection);
}

export async function disconnect(context: Context): Promise<void> {
  const connection = await withLink(context, 'read', ({ ask }) => ask('plugin.disconnect', {}));
  if (context.json) printJson(connection);
  else
    print(
      `Disconnected. Claude Code is not captured until you connect it again. Your memories stay in ${context.paths.data}.`,
    );
}

export function warnOfClaudeMem({ claudeMemEnabled }: Connection): void {
  if (claudeMemEnabled) {
    say("claude-mem's plugin is still on, so both would capture and inject. Turn it off with /plugin in Claude Code.");
  }
}
