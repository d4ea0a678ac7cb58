import { randomUUID } from 'node:crypto';

type Fields = Record<string, unknown>;

/** Writes the lines of a made-up Claude Code conversation, a second apart. Each method gives its lines as text. */
export class Talk {
  readonly sessionId: string;
  cwd = '/work/demo';
  at = Date.parse('2026-03-01T09:00:00Z');
  promptId: string | undefined;
  readonly #promptIds: boolean;

  /** Old versions have no prompt ids. */
  constructor({ sessionId = randomUUID() as string, promptIds = true } = {}) {
    this.sessionId = sessionId;
    this.#promptIds = promptIds;
  }

  /** Under HOME. */
  get path(): string {
    return `.claude/projects/-work-demo/${this.sessionId}.jsonl`;
  }

  get subagentPath(): string {
    return this.path.replace('.jsonl', '/subagents/agent-a1.jsonl');
  }

  line(type: string, fields: Fields): string {
    const { sessionId, cwd } = this;
    const timestamp = new Date((this.at += 1000)).toISOString();
    return `${JSON.stringify({ isSidechain: false, type, uuid: randomUUID(), ...fields, timestamp, cwd, sessionId })}\n`;
  }

  user(content: unknown, fields: Fields = {}): string {
    return this.line('user', { promptId: this.promptId, message: { role: 'user', content }, ...fields });
  }

  prompt(content: unknown): string {
    if (this.#promptIds) this.promptId = randomUUID();
    return this.user(content, { turnPromptId: this.promptId });
  }

  typedMidTurn(prompt: string): string {
    return this.line('attachment', { attachment: { type: 'queued_command', prompt } });
  }

  reply(text: string, stop: string | null = 'end_turn'): string {
    return this.line('assistant', { message: { content: [{ type: 'text', text }], stop_reason: stop } });
  }

  /** A Bash call, whose id is its command. */
  toolUse(command: string, fields: Fields = {}): string {
    const content = [{ type: 'tool_use', id: command, name: 'Bash', input: { command } }];
    return this.line('assistant', { message: { content, stop_reason: 'tool_use' }, ...fields });
  }

  toolResult(command: string, content = 'ok', fields: Fields = {}): string {
    return this.user([{ type: 'tool_result', tool_use_id: command, content }], fields);
  }

  call(command: string, fields: Fields = {}): string {
    return this.toolUse(command, fields) + this.toolResult(command, 'ok', fields);
  }

  turn(prompt: string, command: string, reply = 'Done.'): string {
    return this.prompt(prompt) + this.call(command) + this.reply(reply);
  }

  /** A subagent's work in the current turn. */
  subagent(command: string): string {
    return this.user('Look into it.', { isSidechain: true }) + this.call(command, { isSidechain: true });
  }
}
