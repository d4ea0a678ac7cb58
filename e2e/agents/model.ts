import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

/** A reply, or a call. A tool that takes free text gets a string. `tokens` is the size that the request is said to have. */
export type Step = ({ text: string } | { tool: string; input: object | string; namespace?: string; id?: string }) & {
  tokens?: number;
};

/** The model behind the other agents: OpenAI's Responses and Chat Completions, and Gemini's API. */
export interface AgentModel {
  url: string;
  /** The bodies of the requests that offered tools. */
  requests: string[];
  /** Answers those requests. Titles and summaries, which offer none, get a fixed text. */
  next: (request: string) => Step | Promise<Step>;
  close(): void;
}

export async function startAgentModel(): Promise<AgentModel> {
  async function answer(url: string, raw: string, response: ServerResponse): Promise<void> {
    if (url.includes(':countTokens')) return sendJson(response, { totalTokens: 100 });
    const send = url.endsWith('/responses') ? asResponse : url.endsWith('/completions') ? asCompletion : asGemini;
    if (send === asGemini && !/generateContent/i.test(url)) return void response.writeHead(404).end();
    const working = /"tools":\[\{(?!"functionDeclarations":\[\])/.test(raw);
    if (working) model.requests.push(raw);
    const step = working ? await model.next(raw) : { text: 'A summary.' };
    const events = send(step, randomBytes(8).toString('hex'), step.tokens ?? 100);
    if (send === asGemini && !url.includes(':stream')) return sendJson(response, events[0]);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end(send === asCompletion ? 'data: [DONE]\n\n' : '');
  }

  const server = createServer(
    (request, response) => void readText(request).then((raw) => answer(request.url ?? '', raw, response)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model: AgentModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    next: () => ({ text: 'Done.' }),
    close: () => server.close().closeAllConnections(),
  };
  return model;
}

function sendJson(response: ServerResponse, value: unknown): void {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function asResponse(step: Step, id: string, tokens: number): object[] {
  let item: object;
  if ('text' in step)
    item = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: step.text }] };
  else {
    const call = { id: `fc_${id}`, call_id: step.id ?? `call_${id}`, name: step.tool, namespace: step.namespace };
    item =
      typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(step.input) };
  }
  const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
}

function asCompletion(step: Step, id: string, tokens: number): object[] {
  const call = 'tool' in step && {
    index: 0,
    id: step.id ?? `call_${id}`,
    type: 'function',
    function: { name: step.tool, arguments: JSON.stringify(step.input) },
  };
  const delta = { role: 'assistant', ...('text' in step ? { content: step.text } : { tool_calls: [call] }) };
  const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
  const choices = [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }];
  return [{ id, object: 'chat.completion.chunk', created: 1, model: 'mock', usage, choices }];
}

function asGemini(step: Step, _id: string, tokens: number): object[] {
  const part =
    'text' in step ? { text: step.text } : { functionCall: { id: step.id, name: step.tool, args: step.input } };
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
}
