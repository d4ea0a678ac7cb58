import type { Options, Query, SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { addAbortListener } from 'node:events';
import { reasonOf } from '../../contract/rpc.ts';
import { DEFAULT_CLAUDE_MODEL } from '../../contract/settings.ts';
import type { Core } from '../../core/core.ts';
import type { ModelTarget } from '../call/target.ts';
import { quoted, turnedAway, UNBILLED } from '../call/failure.ts';
import type { CallOptions, ModelReply, Prompt } from '../call/model.ts';
import { ChildReply } from './child-reply.ts';
import { emptyFolder, limitsEnv, observerEnv } from './environment.ts';
import { findClaude, tooOld } from './executable.ts';
import { spawnGroup, type ProcessGroup } from './process-group.ts';

/** No tool, MCP server, transcript or title request, and no `@path` or `/command` read out of captured text. */
const ISOLATED = {
  tools: [],
  mcpServers: {},
  strictMcpConfig: true,
  permissionMode: 'dontAsk',
  persistSession: false,
  verbatimPrompts: true,
  title: 'Cairn observer',
  maxTurns: 1,
  // The first billed request uses this up. Otherwise the CLI would follow a cut-off, refused or empty reply with more.
  maxBudgetUsd: 1e-9,
  // Older versions know no other way, and our settings hold no secret.
  settingsDelivery: 'argv',
} satisfies Options;

/** The user's settings may hold a gateway or its sign-in. Safe mode keeps those, and runs no hook, plugin or CLAUDE.md. */
const SETTINGS = {
  'api-key': { settingSources: [] },
  'claude-code': { settingSources: ['user'], extraArgs: { 'safe-mode': null } },
} satisfies Record<string, Options>;

const STDERR_KEPT = 2000;

/** One call through a child of the user's own `claude`. The child is gone by the time this settles. */
export async function askClaude(
  core: Core,
  target: ModelTarget,
  prompt: Prompt,
  options: CallOptions,
): Promise<ModelReply> {
  const { auth, key, model = DEFAULT_CLAUDE_MODEL } = target;
  // With no key the CLI would turn to the user's subscription, which they did not choose.
  if (auth === 'api-key' && !key)
    return turnedAway(options, 'There is no Anthropic API key. Save one in Settings, or set ANTHROPIC_API_KEY.');

  const claude = await beforeSending(findClaude(core), options);
  if (!claude.ok) return turnedAway(options, claude.reason);
  const outdated = tooOld(claude.value.version);
  if (outdated) return turnedAway(options, outdated);

  const reply = await runChild(prompt.user, options, {
    settings: { env: limitsEnv(prompt), fastMode: false, outputStyle: 'default' },
    ...ISOLATED,
    ...SETTINGS[auth],
    pathToClaudeCodeExecutable: claude.value.path,
    cwd: emptyFolder(core),
    env: { ...observerEnv(core, claude.value.path, key), ...limitsEnv(prompt) },
    systemPrompt: prompt.system,
    model,
    effort: 'low',
    thinking: { type: 'disabled' },
    includePartialMessages: true,
  });
  return reply.ok ? reply : { ...reply, reason: quoted(reply.reason, key) };
}

async function runChild(
  prompt: string,
  options: CallOptions,
  sdkOptions: Options & { model: string },
): Promise<ModelReply> {
  const { signal } = options;
  const { query } = await beforeSending(import('@anthropic-ai/claude-agent-sdk'), options);

  let group: ProcessGroup | undefined;
  let stderr = '';
  const spawnClaudeCodeProcess: Options['spawnClaudeCodeProcess'] = (launch) => {
    signal.throwIfAborted();
    group = spawnGroup(launch);
    group.child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr = (stderr + chunk).slice(-STDERR_KEPT)));
    return group.child;
  };
  // The SDK's own abort would leave the request open, and billing, for two more seconds.
  const onAbort = addAbortListener(signal, () => void group?.end());

  const childReply = new ChildReply(options.onUsage);
  let problem = 'it gave no result';
  const { promise: cleared, resolve: clear } = Promise.withResolvers<void>();
  async function* onceCleared(): AsyncGenerator<SDKUserMessage> {
    await cleared;
    yield { type: 'user', message: { role: 'user', content: prompt }, parent_tool_use_id: null };
  }
  let sent = false;
  try {
    const child = query({ prompt: onceCleared(), options: { ...sdkOptions, spawnClaudeCodeProcess } });
    const substitution = await substitutionFor(child, sdkOptions.model);
    if (substitution) return turnedAway(options, substitution);
    sent = !signal.aborted;
    if (sent) clear();
    for await (const message of child) {
      const reply = childReply.hear(message);
      if (reply) return reply;
    }
  } catch (error) {
    problem = reasonOf(error);
  } finally {
    onAbort[Symbol.dispose]();
    await group?.end();
  }
  if (!sent) options.onUsage(UNBILLED);
  signal.throwIfAborted();
  return {
    ok: false,
    fault: sent ? 'unclear' : 'provider',
    reason: `Claude Code stopped: ${stderr.trim() || problem}`,
  };
}

/** Claude Code silently takes its default model in place of one that its settings do not allow. */
async function substitutionFor(child: Query, wanted: string): Promise<string | undefined> {
  const name = wanted.toLowerCase().replace(/\[\w+]$/, '');
  if ((await child.supportedModels()).some(({ value }) => value.toLowerCase() === name)) return undefined;
  // The SDK's types leave this request out. Its typed neighbour, `getContextUsage`, makes billed calls in older versions.
  const { model } = (await (child as Query & { getSettings(): Promise<{ applied: { model: string } }> }).getSettings())
    .applied;
  if (model.toLowerCase().includes(name)) return undefined;
  return `Claude Code would use ${model} in place of ${wanted}. Add ${wanted} to availableModels in its settings, or choose another model.`;
}

/** Waits for work that other calls share. An abort leaves it running, and ends this call with nothing spent. */
async function beforeSending<Value>(work: Promise<Value>, { signal, onUsage }: CallOptions): Promise<Value> {
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const onAbort = addAbortListener(signal, () => {
    onUsage(UNBILLED);
    reject(signal.reason);
  });
  return Promise.race([work, aborted]).finally(() => onAbort[Symbol.dispose]());
}
