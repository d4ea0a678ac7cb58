import { resolve } from 'node:path';
import { FOLDER_VARIABLES } from '../agents/kit/variables.ts';
import { Refusal } from '../contract/rpc.ts';
import { type AgentState, type Connection, isConnectedState } from '../contract/status.ts';
import { type Context, type Link, withLink } from './link.ts';
import { print, printJson, say } from './terminal.ts';

export interface AgentOptions {
  all?: boolean;
}

export async function connect(context: Context, names: string[], options: AgentOptions): Promise<void> {
  const running = await withLink(context, 'read', async (link) => {
    const connection = await changeEach(context, link, 'plugin.connect', names, options, ({ title, found, note }) => {
      print(`Connected. Conversations that ${title} starts from now on use Cairn.`);
      if (!found) say(`${title} was not found on this machine.`);
      if (note) print(note);
    });
    warnOfClaudeMem(connection);
    return (await link.ask('status', {})).port !== null;
  });
  if (!running) say('Cairn is not running. Start it with `cairn`, or without a window with `cairn serve`.');
}

export async function disconnect(context: Context, names: string[], options: AgentOptions): Promise<void> {
  await withLink(context, 'read', (link) =>
    changeEach(context, link, 'plugin.disconnect', names, options, ({ title }) =>
      print(
        `Disconnected. ${title} is not captured until you connect it again. Your memories stay in ${context.paths.data}.`,
      ),
    ),
  );
}

/** An agent that refuses is named, and the others still get their turn. */
async function changeEach(
  { env, json }: Context,
  { ask }: Link,
  request: 'plugin.connect' | 'plugin.disconnect',
  names: string[],
  { all }: AgentOptions,
  report: (agent: AgentState) => void,
): Promise<Connection> {
  // The worker may run in another folder, and with other variables.
  const variables = Object.fromEntries(
    FOLDER_VARIABLES.flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : [])),
  );
  let connection = await ask('plugin.status', {});
  const refusals: string[] = [];
  let connected = true;
  for (const agent of chosen(connection.agents, names, all)) {
    try {
      connection = await ask(request, { agent, variables });
      connected &&= connection.connected;
      if (!json) connection.agents.filter(({ name }) => name === agent).forEach(report);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error.message);
    }
  }
  if (refusals.length > 0) throw new Refusal(refusals.join('\n'));
  if (json) printJson({ ...connection, connected });
  return connection;
}

function chosen(agents: AgentState[], given: string[], all = false): string[] {
  const known = agents.map(({ name }) => name);
  const names = given.map((name) => name.toLowerCase());
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Refusal(`There is no agent "${unknown}". Name some of ${known.join(', ')}.`);
  if (!all) return names.length > 0 ? [...new Set(names)] : ['claude'];
  const found = agents.filter(
    ({ name, found: isHere, state }) => isHere || isConnectedState(state) || names.includes(name),
  );
  if (found.length === 0) throw new Refusal(`None of these was found: ${known.join(', ')}.`);
  return found.map(({ name }) => name);
}

export function warnOfClaudeMem({ claudeMemEnabled }: Connection): void {
  if (claudeMemEnabled) {
    say("claude-mem's plugin is still on, so both would capture and inject. Turn it off with /plugin in Claude Code.");
  }
}
