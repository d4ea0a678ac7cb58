import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { requests } from '../contract/requests.ts';
import { reasonOf, Refusal, type Reply, type Requester } from '../contract/rpc.ts';
import { SECOND } from '../core/clock.ts';
import type { Endpoint } from '../core/endpoint.ts';
import type { Line } from './link.ts';

/** An `import` of it would also load Node's whole fetch library, which takes longer than the rest of a command. */
const http = process.getBuiltinModule('node:http');

/** Only the first request has a deadline: it tells a hung worker from an import or export that takes long. */
const GREETING_MS = 10 * SECOND;

/** A line to the worker that is running. It uses node:http, because fetch gives up on an answer after five minutes. */
export async function overPort({ port, token, pid }: Endpoint): Promise<Line> {
  const closing = new AbortController();

  async function send(path: string, body: unknown, signal: AbortSignal): Promise<IncomingMessage> {
    const sent = http.request({
      host: '127.0.0.1',
      port,
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      agent: false,
      signal,
    });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    return response as IncomingMessage;
  }

  async function post<Value>(name: string, args: unknown, signal = closing.signal): Promise<Reply<Value>> {
    try {
      return JSON.parse(await text(await send(`/api/request/${name}`, args, signal))) as Reply<Value>;
    } catch (error) {
      const why = signal.aborted ? `no reply in ${GREETING_MS / SECOND} seconds` : reasonOf(error);
      throw new Refusal(`Cairn (process ${pid}) does not answer on port ${port} (${why}). Restart it.`, {
        cause: error,
      });
    }
  }

  await post('status', {}, AbortSignal.timeout(GREETING_MS));
  const request: Requester<typeof requests> = (name, args) => post(name, args);
  return {
    request,
    async onChange(listener) {
      const changes = await send('/api/changes', undefined, closing.signal);
      // When the worker goes away, the listener's next request says so.
      changes.on('data', listener).on('error', listener).on('end', listener);
    },
    close: async () => closing.abort(),
  };
}
