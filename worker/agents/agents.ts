import { claude } from './claude/agent.ts';
import { codex } from './codex/agent.ts';
import type { Agent } from './kit/agent.ts';

/** A new agent is a folder beside these, and an entry here. */
export const AGENTS: readonly Agent[] = [claude, codex];

/** The agent that a hook or a request means if it names none. */
export const DEFAULT_AGENT = claude;

export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
