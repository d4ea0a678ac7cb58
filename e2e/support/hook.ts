import { randomUUID } from 'node:crypto';
import { pathsFor } from '../../worker/core/paths.ts';
import { hookCommand } from '../../worker/agents/claude/plugin-folder.ts';
import { api } from './cairn.ts';
import { run, type Ran, type RunOptions } from './run.ts';
import type { Sandbox } from './sandbox.ts';

export interface Hook {
  hook_event_name: string;
  [field: string]: unknown;
}

/** A payload as Claude Code sends it, in the sandbox's project and a new conversation unless it says otherwise. */
function payloadOf(sandbox: Sandbox, hook: Hook): Hook {
  return { session_id: randomUUID(), cwd: sandbox.project, tool_use_id: `toolu_${randomUUID()}`, ...hook };
}

/** Runs the installed hook script as Claude Code does. A worker must have started once, or `connect` have run. */
export function fireHook(sandbox: Sandbox, hook: Hook, env?: RunOptions['env']): Promise<Ran> {
  const { command, args } = hookCommand(pathsFor(sandbox.env));
  return run(sandbox, command, hook.hook_event_name === 'SessionStart' ? [...args, 'start'] : args, {
    input: JSON.stringify(payloadOf(sandbox, hook)),
    env: { CLAUDE_PROJECT_DIR: sandbox.project, ...env },
  });
}

/** Sends a hook straight to the port, and gives what it adds to the agent's context. */
export async function postHook(sandbox: Sandbox, hook: Hook): Promise<string> {
  const response = await api(sandbox, '/api/hook', payloadOf(sandbox, hook));
  if (!response.ok) throw new Error(await response.text());
  return contextOf(await response.text());
}

/** What a hook's reply adds to the agent's context. Empty if nothing. */
export function contextOf(reply: string): string {
  const { hookSpecificOutput } = JSON.parse(reply || '{}') as { hookSpecificOutput?: { additionalContext: string } };
  return hookSpecificOutput?.additionalContext ?? '';
}

/** The memories that a text for the agent names, in order. */
export function idsIn(text: string): number[] {
  return Array.from(text.matchAll(/(?<=^|^[->] |Saved as )#(\d+)/gm), ([, id]) => Number(id));
}
