import type { IncomingMessage, ServerResponse } from 'node:http';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import { decode } from '../core/files.ts';
import { LARGE_HOOK_SCRIPT } from '../core/install.ts';
import { offThread } from '../core/off-thread.ts';

const MAX_BODY_MB = 64;
const LARGE_HOOK_BYTES = 3e6;

/** A refusal with a status other than 400. */
export class HttpRefusal extends Refusal {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(reason);
    this.status = status;
  }
}

/** The JSON body, or undefined if there is none. */
export function jsonOf(body: Uint8Array): unknown {
  const text = decode(body);
  try {
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Refusal(`The body is not JSON: ${reasonOf(error)}`);
  }
}

/** Gives the function that parses hooks' bodies. Large ones take turns, since each needs several times its size in memory. */
export function hookParser(): (body: Buffer<ArrayBuffer>) => unknown {
  let last: Promise<unknown> = Promise.resolve();
  return (body) => {
    if (body.length < LARGE_HOOK_BYTES) return jsonOf(body);
    const parse = (): Promise<unknown> => offThread(LARGE_HOOK_SCRIPT, body);
    return (last = last.then(parse, parse));
  };
}

export function readBody(request: IncomingMessage): Promise<Buffer<ArrayBuffer>> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const fits = (bytes: number): boolean => {
      if (bytes <= MAX_BODY_MB * 2 ** 20) return true;
      chunks.length = 0;
      reject(new HttpRefusal(413, `The body is larger than the limit of ${MAX_BODY_MB} MB.`));
      return false;
    };
    if (!fits(Number(request.headers['content-length'] ?? 0))) return;
    let size = 0;
    request.on('data', (chunk: Buffer) => fits((size += chunk.length)) && chunks.push(chunk));
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new Refusal('The body was cut off.')));
  });
}

/** No value is an empty 204, which Claude Code takes for a hook with nothing to say. */
export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  if (value === undefined) response.writeHead(204).end();
  else response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(JSON.stringify(value));
}
