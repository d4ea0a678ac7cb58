import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { claude } from './claude/agent.ts';
import { codex } from './codex/agent.ts';
import { copilot } from './copilot/agent.ts';
import { cursor } from './cursor/agent.ts';
import { gemini } from './gemini/agent.ts';
import type { Agent } from './kit/agent.ts';
import { profilesOf } from './kit/profiles.ts';
import { opencode } from './opencode/agent.ts';

/** A new agent is a folder beside these, and an entry here. */
export const AGENTS: readonly Agent[] = [claude, codex, gemini, opencode, copilot, cursor];

/** The agent that a hook or a request means if it names none. */
export const DEFAULT_AGENT = claude;

export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** The agent that a user or a hook named. */
export function agentAskedFor(name = DEFAULT_AGENT.name): Agent {
  const agent = agentNamed(name.toLowerCase());
  if (!agent)
    throw new Refusal(`There is no agent "${name}". Name one of ${AGENTS.map((one) => one.name).join(', ')}.`);
  return agent;
}

/** The folders that an agent writes its history to, in all its profiles. */
export function historyFolders(core: Core, { name, history }: Agent): string[] {
  return [...new Set(profilesOf(core, name).flatMap((profile) => history?.folders(profile) ?? []))];
}
