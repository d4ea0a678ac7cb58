import { AGENTS, DEFAULT_AGENT } from '../agents/agents.ts';
import type { Agent } from '../agents/kit/agent.ts';
import { fine, START, wrong, type Finding } from '../agents/kit/finding.ts';
import { checkHook } from '../agents/kit/hook-check.ts';
import { hookWords } from '../agents/kit/scripts.ts';
import { isDisconnected, lastCapturedAt, lastHookAt, stateOf } from '../agents/state.ts';
import { isConnectedState, type AgentState } from '../contract/status.ts';
import { HOUR } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { connectedAt } from '../privacy/chosen-agents.ts';

/** Checks each agent that the user has connected, or else Claude Code. `listening` is false if no worker could answer a hook. */
export async function checkAgents(core: Core, listening: boolean): Promise<Record<string, Finding | Promise<Finding>>> {
  const all = await Promise.all(AGENTS.map(async (agent) => ({ agent, state: await stateOf(core, agent) })));
  const inUse = all.filter(
    ({ agent, state }) =>
      isConnectedState(state.state) || (connectedAt(core.db, agent.name) && !isDisconnected(core, agent)),
  );
  const others = inUse.filter(({ agent }) => agent !== DEFAULT_AGENT);
  const unused = all.filter((one) => one.state.found && one.agent !== DEFAULT_AGENT && !inUse.includes(one));
  const names = unused.map(({ agent }) => agent.name).join(' ');
  return {
    ...((others.length === 0 || others.length < inUse.length) && DEFAULT_AGENT.checks(core, listening)),
    ...Object.fromEntries(others.map(({ agent, state }) => [state.title, checkAgent(core, agent, state, listening)])),
    ...(names && { 'Other agents': fine(`Found, and not connected. To connect them: \`cairn connect ${names}\`.`) }),
  };
}

async function checkAgent(core: Core, agent: Agent, { state, note }: AgentState, listening: boolean): Promise<Finding> {
  const { name, plugin, caveat } = agent;
  const connect = `\`cairn connect ${name}\``;
  if (state === 'unreadable') return wrong(note ?? '', `Correct that file, then run ${connect}.`);
  if (!isConnectedState(state)) return wrong('Cairn’s entries in its settings are gone or changed.', `Run ${connect}.`);
  if (state === 'awaiting-approval') return wrong('Its hooks await your approval, so nothing is recalled.', note ?? '');
  if (!listening) return wrong('There is no worker to answer its hooks.', START);

  const [shell, script] = hookWords(core.paths);
  const hook = await checkHook(core, name, script, shell, [script, 'event', name, 'Probe']);
  if (!hook.ok) return hook;
  const heardAt = lastHookAt(core, agent);
  // Work that was done while Cairn was closed sent no hooks either.
  const expectedFrom = Math.max(connectedAt(core.db, name) ?? 0, performance.timeOrigin, heardAt ? heardAt + HOUR : 0);
  if ((lastCapturedAt(core, agent) ?? 0) > expectedFrom)
    return wrong(
      'It has worked without running Cairn’s hooks, so nothing was recalled.',
      plugin.advice ?? 'Start it again.',
    );
  const heard = heardAt ? `Last heard from on ${new Date(heardAt).toLocaleString()}.` : 'Not heard from yet.';
  return fine(['Connected.', heard, caveat].filter(Boolean).join(' '));
}
