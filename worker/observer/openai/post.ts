import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { reasonOf } from '../../contract/rpc.ts';
import { decode } from '../../core/files.ts';
import type { Env } from '../../core/paths.ts';

export type Posted =
  | { ok: true; status: number; text: string }
  /** A request that was `sent` may have been billed. */
  | { ok: false; sent: boolean; reason: string };

// An import would also load the module's WebSocket, and with it all of undici.
export const http = process.getBuiltinModule('node:http');

const MAX_ANSWER_MB = 8;

/**
 * Rejects only on abort. Not `fetch`, which gives up after five minutes without headers, when a model on the user's
 * own machine may still be at work. A redirect is not followed: the text goes only where the user has said.
 */
export async function postJson(
  url: URL,
  json: unknown,
  { key, env, signal }: { key: string | undefined; env: Env; signal: AbortSignal },
): Promise<Posted> {
  const { default: readBody } = await import('raw-body');
  const https = url.protocol === 'https:' ? await import('node:https') : undefined;
  const headers = { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) };
  let sent = false;
  let request: ClientRequest | undefined;
  try {
    const agent = https ? new https.Agent({ proxyEnv: env }) : new http.Agent();
    request = (https ?? http).request(url, { method: 'POST', headers, agent, signal });
    request.once('socket', (socket) => {
      // A proxy's tunnel is handed over with its handshake done.
      sent = 'authorized' in socket && socket.authorized === true;
      socket.once(https ? 'secureConnect' : 'connect', () => (sent = true));
    });
    // After the headers an error comes twice: reading the body reports it.
    request.on('error', () => {}).end(JSON.stringify(json));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const text = decode(await readBody(response, { limit: MAX_ANSWER_MB * 1e6 }));
    return { ok: true, status: response.statusCode ?? 0, text };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Error && 'limit' in error)
      return { ok: false, sent, reason: `The answer is larger than ${MAX_ANSWER_MB} MB.` };
    // A host with two addresses, as localhost has, fails once for each.
    const why = reasonOf(error instanceof AggregateError ? error.errors[0] : error);
    const what = sent ? 'The connection was lost' : 'The endpoint cannot be reached';
    return { ok: false, sent, reason: `${what} (${why}).` };
  } finally {
    request?.destroy();
  }
}
