// Cairn's plugin for OpenCode. `cairn connect opencode` writes it, and `cairn disconnect opencode` removes it.
// OpenCode gives a plugin no deadline, and fails the prompt if one throws. So nothing here waits long or throws.
import { execFile } from 'node:child_process';

const COMMANDS = { hook: [], mcp: [] };
const DEADLINE_MS = 3000;

/** Runs Cairn's hook script. Resolves to the text for the agent, which is empty if there is none or Cairn is out of reach. */
function runHook(mode, payload) {
  return new Promise((resolve) => {
    const [program, ...args] = COMMANDS.hook;
    const options = { timeout: DEADLINE_MS, windowsHide: true };
    const child = execFile(program, [...args, mode, 'opencode'], options, (_error, stdout) => resolve(stdout));
    child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  })
    .then((reply) => JSON.parse(reply).text ?? '')
    .catch(() => '');
}

export const Cairn = async ({ directory }) => {
  /** For each subagent's session, the conversation that it works for. */
  const roots = new Map();
  const started = new Set();
  /** What was recalled after a session's last compaction. OpenCode keeps no system text, so each request needs it again. */
  const afterCompaction = new Map();

  const send = (event, sessionID, fields) =>
    runHook(event === 'SessionStart' ? 'start' : 'event', {
      hook_event_name: event,
      session_id: roots.get(sessionID) ?? sessionID,
      agent_id: roots.has(sessionID) ? sessionID : undefined,
      cwd: directory,
      ...fields,
    });

  return {
    async config(config) {
      config.mcp = { cairn: { type: 'local', command: COMMANDS.mcp }, ...config.mcp };
    },

    async event({ event: { type, properties } }) {
      const { sessionID, info } = properties ?? {};
      if (type === 'session.created' && info?.parentID) roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      if (roots.has(sessionID)) return;
      if (type === 'session.idle') await send('Stop', sessionID);
      if (type === 'session.compacted')
        afterCompaction.set(sessionID, send('SessionStart', sessionID, { source: 'compact' }));
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      if (typed.length === 0) return;
      const first = !started.has(sessionID);
      started.add(sessionID);
      const texts = [
        first && (await send(roots.has(sessionID) ? 'SubagentStart' : 'SessionStart', sessionID)),
        await send('UserPromptSubmit', sessionID, { prompt: typed.map(({ text }) => text).join('\n') }),
      ];
      const text = texts.filter(Boolean).join('\n');
      if (text)
        parts.push({
          id: `${parts.at(-1).id}c`,
          sessionID,
          messageID: message.id,
          type: 'text',
          synthetic: true,
          text,
        });
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const text = await afterCompaction.get(sessionID);
      if (text) system.push(text);
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (typeof result?.output !== 'string') return;
      const text = await send('PostToolUse', sessionID, {
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: { output: result.output, metadata: { exit: result.metadata?.exit } },
      });
      if (text) result.output += `\n${text}`;
    },
  };
};
