import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

/** A real llama-server with one slot, which keeps its port on loopback from one start to the next. */
export class LlamaServer {
  readonly url: string;
  readonly #sandbox: Sandbox;
  readonly #program: string;
  readonly #arguments: string[];
  #stop: (() => Promise<unknown>) | undefined;

  constructor(sandbox: Sandbox, { program, model, port }: { program: string; model: string; port: number }) {
    this.url = `http://127.0.0.1:${port}`;
    this.#sandbox = sandbox;
    this.#program = program;
    this.#arguments = [
      '--model',
      model,
      '--host',
      '127.0.0.1',
      '--port',
      String(port),
      '--parallel',
      '1',
      '--metrics',
      '--seed',
      '1',
      '--threads',
      '1',
    ];
    sandbox.defer(() => this.stop());
  }

  /** A grammar holds the model to a reply of that form. */
  async start(context: number, grammar?: string): Promise<void> {
    await this.stop();
    const settings = ['--ctx-size', String(context), ...(grammar ? ['--grammar', grammar] : [])];
    const child = spawn(this.#program, [...this.#arguments, ...settings], { env: this.#sandbox.env, stdio: 'ignore' });
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    this.#stop = () => {
      child.kill('SIGKILL');
      return exited;
    };
    await until('llama-server has loaded its model', () => {
      if (child.exitCode !== null)
        throw new Error(`llama-server ended with ${child.exitCode}. Is the model a GGUF file?`);
      return fetch(`${this.url}/health`).then(
        ({ ok }) => ok,
        () => false,
      );
    });
  }

  async stop(): Promise<void> {
    await this.#stop?.();
  }

  /** One of the server's own figures since its start, such as `tokens_predicted_total`. */
  async metric(name: string): Promise<number> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text();
    return Number(new RegExp(`^llamacpp:${name} (.+)`, 'm').exec(metrics)?.[1]);
  }
}

export async function freePort(): Promise<number> {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
