import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { requests } from '../contract/requests.ts';
import { reasonOf, Refusal, type Reply, type Requester } from '../contract/rpc.ts';
import { SECOND } from '../core/clock.ts';
import type { Endpoint } from '../core/endpoint.ts';
import type { Line } from './link.ts';

/** An `import` of it would also load Node's whole fetch library, which takes longer than the rest of a command. */
const http = process.getBuiltinModule('node:http');

/** The worker acknowledges a request before it works on it. That tells a hung one from an import that takes long. */
const GREETING_MS = 10 * SECOND;

/** A line to the worker that is running. It uses node:http, because fetch gives up on an answer after five minutes. */
export function overPort({ port, token, pid }: Endpoint): Line {
  const open: ClientRequest[] = [];

  async function send(path: string, body?: unknown): Promise<IncomingMessage> {
    const sent = http.request({
      host: '127.0.0.1',
      port,
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', expect: '100-continue' },
      agent: false,
    });
    open.push(sent);
    const deadline = setTimeout(
      () => sent.destroy(new Error(`no reply in ${GREETING_MS / SECOND} seconds`)),
      GREETING_MS,
    );
    sent.once('close', () => clearTimeout(deadline));
    // Sent only now, so that a worker that wakes up later does not act on what was reported as failed.
    sent.once('continue', () => {
      clearTimeout(deadline);
      sent.end(JSON.stringify(body));
    });
    const [response] = await once(sent, 'response');
    return response as IncomingMessage;
  }

  async function post<Value>(name: string, args: unknown): Promise<Reply<Value>> {
    try {
      let answer = '';
      const response = await send(`/api/request/${name}`, args);
      await once(
        response.setEncoding('utf8').on('data', (part: string) => (answer += part)),
        'end',
      );
      return JSON.parse(answer) as Reply<Value>;
    } catch (error) {
      throw new Refusal(`Cairn (process ${pid}) does not answer on port ${port} (${reasonOf(error)}). Restart it.`, {
        cause: error,
      });
    }
  }

  const request: Requester<typeof requests> = (name, args) => post(name, args);
  return {
    request,
    async onChange(listener) {
      const changes = await send('/api/changes');
      // When the worker goes away, the listener's next request says so.
      changes.on('data', listener).on('error', listener).on('end', listener);
    },
    close: async () => open.forEach((sent) => sent.on('error', () => {}).destroy()),
  };
}
