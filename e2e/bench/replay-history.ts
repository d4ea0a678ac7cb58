// Reads Claude Code transcripts as turns, each with its lines and the hooks that it would have fired.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promptingOf } from '../../worker/agents/claude/prompts.ts';
import type { Hook } from '../support/hook.ts';

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

interface Line {
  type?: string;
  sessionId?: string;
  timestamp?: string;
  cwd?: string;
  gitBranch?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  message?: { content?: string | Block[] };
}

export interface Step {
  at: number;
  branch: string | undefined;
  hook: Hook;
}

export interface Turn {
  prompt: string;
  reply: string;
  steps: Step[];
  lines: string[];
  endedAt: number;
}

export interface Conversation {
  sessionId: string;
  folder: string;
  startedAt: number;
  turns: Turn[];
}

/** Oldest first. Each one's folder is moved under `top`, where the replay can give it a branch. */
export function readHistory(folder: string, top: string): Conversation[] {
  return globSync('**/*.jsonl', { cwd: folder })
    .filter((file) => !file.includes('subagents'))
    .flatMap((file) => conversationOf(readFileSync(join(folder, file), 'utf8'), top) ?? [])
    .sort((a, b) => a.startedAt - b.startedAt);
}

function conversationOf(text: string, top: string): Conversation | undefined {
  const [cwd] = /(?<="cwd": ?")[^"]+/.exec(text) ?? [];
  if (!cwd) return undefined;
  const turns: Turn[] = [];
  const uses = new Map<string | undefined, Block>();
  let sessionId = '';
  for (const raw of text
    .replaceAll(cwd, top + cwd)
    .split('\n')
    .filter(Boolean)) {
    const line = JSON.parse(raw) as Line;
    const { content = [] } = line.message ?? {};
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const said = blocks.flatMap((block) => block.text ?? []).join('\n');
    const at = Date.parse(line.timestamp ?? '');
    const isOwn = !line.isMeta && !line.isSidechain && !line.isCompactSummary;
    const isPrompt = isOwn && line.type === 'user' && said !== '' && !promptingOf(said).byMachine;
    if (isPrompt) turns.push({ prompt: said, reply: '', steps: [], lines: [], endedAt: at });
    const turn = turns.at(-1);
    turn?.lines.push(raw);
    if (!turn || !isOwn || !line.message) continue;
    sessionId = line.sessionId ?? sessionId;
    turn.endedAt = at;
    if (line.type === 'assistant') turn.reply = said;
    const hooks = isPrompt
      ? [{ hook_event_name: 'UserPromptSubmit', prompt: said }]
      : blocks.flatMap((block) => hookOf(block, uses) ?? []);
    turn.steps.push(...hooks.map((hook) => ({ at, branch: line.gitBranch, hook })));
  }
  const startedAt = turns[0]?.steps[0]?.at;
  return startedAt ? { sessionId, folder: top + cwd, startedAt, turns } : undefined;
}

function hookOf(block: Block, uses: Map<string | undefined, Block>): Hook | undefined {
  if (block.type === 'tool_use') uses.set(block.id, block);
  const use = uses.get(block.id ?? block.tool_use_id);
  if (!use?.id) return undefined;
  const call = { tool_name: use.name, tool_input: use.input, tool_use_id: use.id };
  if (block === use)
    return /^(?:Read|Edit|MultiEdit|Write)$/.test(use.name ?? '')
      ? { ...call, hook_event_name: 'PreToolUse' }
      : undefined;
  const error = typeof block.content === 'string' ? block.content : JSON.stringify(block.content);
  return block.is_error
    ? { ...call, hook_event_name: 'PostToolUseFailure', error }
    : { ...call, hook_event_name: 'PostToolUse', tool_response: block.content };
}
