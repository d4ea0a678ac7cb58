import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

export type Block = { type: 'text'; text: string } | { type: 'tool_use'; name: string; input: unknown };

interface RequestMessage {
  role: string;
  content: string | { type: string; text?: string }[];
}

export interface ModelRequest {
  headers: IncomingHttpHeaders;
  raw: string;
  body: {
    model: string;
    max_tokens?: number;
    system?: { text: string }[];
    stream?: boolean;
    messages: RequestMessage[];
    tools?: { name: string }[];
  };
  /** Set for Cairn's own requests, with the text of the message that holds the task. */
  task?: { kind: string; text: string };
  /** Until it is answered or its client goes away. */
  open: boolean;
}

export type Answer =
  | string
  | Block[]
  /** `hang` and `drop` leave a stream open, or cut it, after its first text. */
  | {
      content: Block[];
      model?: string;
      stopReason?: string;
      usage?: Record<string, number>;
      hang?: boolean;
      drop?: boolean;
    }
  | { status: number; type: string; message: string }
  /** Sent as it is. */
  | { status: number; raw: string };
type Reply = Extract<Answer, { content: Block[] }>;
export type Responder = (request: ModelRequest) => Answer | Promise<Answer>;

export interface MockModel {
  url: string;
  requests: ModelRequest[];
  /** Replace it at any time. */
  respond: Responder;
  close(): void;
}

export const say = (text: string): Block => ({ type: 'text', text });
export const useTool = (name: string, input: unknown): Block => ({ type: 'tool_use', name, input });
export const never = (): Promise<never> => new Promise(() => {});

const ROUTES = new Map([
  ['/v1/messages', sendMessage],
  ['/v1/chat/completions', sendCompletion],
]);

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString('hex')}`;

function textsOf({ content }: RequestMessage): string[] {
  return typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? []);
}

/** A valid reply to each of Cairn's tasks. Every extract says something new. */
export function observerReply({ task }: ModelRequest, title = `Finding ${newId('no')}`): string {
  if (task?.kind === 'audit') return '<audit/>';
  if (task?.kind === 'summarize')
    return `<summary><request>${title}</request><completed>It was done.</completed></summary>`;
  return `<observation type="bugfix"><title>${title}</title><narrative>The cause was found and fixed.</narrative></observation>`;
}

/**
 * Plays the agent's side from scripts, and leaves Cairn's tasks to `observer`. The latest user message that holds
 * a script's phrase picks the script, and the number of assistant messages after it picks the step.
 */
export function scripted(scripts: Record<string, Block[][]>, observer: Responder = observerReply): Responder {
  return (request) => {
    if (request.task) return observer(request);
    let step = 0;
    for (const message of request.body.messages.toReversed()) {
      if (message.role === 'assistant') step++;
      if (message.role !== 'user') continue;
      const said = textsOf(message).filter((text) => !text.startsWith('<system-reminder>'));
      const script = Object.entries(scripts).find(([phrase]) => said.some((text) => text.includes(phrase)));
      if (script) return script[1][step] ?? 'OK.';
    }
    return 'OK.';
  };
}

/** A Messages API on loopback that the real Claude Code accepts. Under `${url}/v1` it is an OpenAI endpoint too. */
export async function startMockModel(respond: Responder = scripted({})): Promise<MockModel> {
  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await readText(incoming);
    const send = ROUTES.get(incoming.url?.split('?')[0] ?? '');
    if (!send) return sendError(response, 404, 'not_found_error', 'Not found');
    const body = JSON.parse(raw) as ModelRequest['body'];
    const text = body.messages.flatMap(textsOf).find((said) => said.startsWith('<task kind="'));
    const request: ModelRequest = { headers: incoming.headers, raw, body, open: true };
    if (text) request.task = { kind: text.split('"')[1] ?? '', text };
    mock.requests.push(request);
    response.on('close', () => (request.open = false));
    const answer = await mock.respond(request);
    const reply =
      typeof answer === 'string' ? { content: [say(answer)] } : Array.isArray(answer) ? { content: answer } : answer;
    if ('raw' in reply) response.writeHead(reply.status).end(reply.raw);
    else if ('status' in reply) sendError(response, reply.status, reply.type, reply.message);
    else send(response, request, reply);
  }

  const server = createServer(
    (incoming, response) => void handle(incoming, response).catch((error: Error) => response.destroy(error)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const mock: MockModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    respond,
    close: () => server.close().closeAllConnections(),
  };
  return mock;
}

function sendError(response: ServerResponse, status: number, type: string, message: string): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ type: 'error', error: { type, message } }));
}

function sendCompletion(response: ServerResponse, { raw, body }: ModelRequest, reply: Reply): void {
  if (reply.drop) return void response.destroy();
  if (reply.hang) return;
  const content = reply.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  const finish_reason = reply.stopReason === 'max_tokens' ? 'length' : 'stop';
  const completion = {
    model: reply.model ?? body.model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason }],
    usage: { prompt_tokens: Math.ceil(raw.length / 4), completion_tokens: 25, ...reply.usage },
  };
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completion));
}

function sendMessage(response: ServerResponse, { raw, body }: ModelRequest, reply: Reply): void {
  const content = reply.content.map((block) => (block.type === 'tool_use' ? { id: newId('toolu'), ...block } : block));
  const usage = {
    input_tokens: Math.ceil(raw.length / 4),
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: 25,
    ...reply.usage,
  };
  const stop_reason = reply.stopReason ?? (content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn');
  const message = {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: reply.model ?? body.model,
    content,
    stop_reason,
    usage,
  };
  if (!body.stream)
    return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));

  const emit = (type: string, data: object = {}): boolean =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  emit('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  for (const [index, block] of content.entries()) {
    const isText = block.type === 'text';
    emit('content_block_start', { index, content_block: isText ? say('') : { ...block, input: {} } });
    const delta = isText
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    emit('content_block_delta', { index, delta });
    if (reply.drop) return void response.end();
    if (reply.hang) return;
    emit('content_block_stop', { index });
  }
  emit('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: usage.output_tokens } });
  emit('message_stop');
  response.end();
}
