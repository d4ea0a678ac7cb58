/** What people call each agent, by the name that is stored with its conversations. */
const TITLES = new Map([
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
  ['gemini', 'Gemini CLI'],
  ['opencode', 'OpenCode'],
  ['copilot', 'Copilot CLI'],
  ['cursor', 'Cursor'],
  ['notes', 'Notes'],
  ['mcp', 'MCP client'],
]);

export function agentTitle(name: string): string {
  return TITLES.get(name) ?? name;
}
