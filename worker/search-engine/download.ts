import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { hubOf, MODEL, MODEL_FILES, ModelFailure, type ModelFile } from './model.ts';

interface DownloadOptions {
  /** Its HF_ENDPOINT names a mirror of Hugging Face, and the usual variables a proxy. */
  env: Record<string, string | undefined>;
  /** The desktop's own proxy, for when no variable names one. */
  systemProxy?: string;
  signal?: AbortSignal;
  onProgress?: (received: number, total: number) => void;
}

const FILES: ModelFile[] = Object.values(MODEL_FILES);

export const MODEL_BYTES = FILES.reduce((sum, { bytes }) => sum + bytes, 0);

export function missingFile(folder: string): string | undefined {
  return FILES.find(({ path }) => !existsSync(join(folder, path)))?.path;
}

/** Fetches those of the model's files that the folder lacks or holds damaged. Rejects with a ModelFailure. */
export async function downloadModel(folder: string, options: DownloadOptions): Promise<void> {
  const { env, onProgress } = options;
  let done = 0;
  for (const file of FILES) {
    const path = join(folder, file.path);
    const url = `${hubOf(env)}/${MODEL.repository}/resolve/${MODEL.revision}/${file.path}`;
    try {
      if (!(await isIntact(path, file))) {
        await fetchFile(url, path, file, options, (received) => onProgress?.(done + received, MODEL_BYTES));
      }
    } catch (error) {
      throw new ModelFailure(`The model's ${file.path} could not be downloaded: ${firstCause(error)}`, {
        cause: error,
      });
    }
    done += file.bytes;
  }
}

/** fetch says only "fetch failed", and keeps the reason in the cause. */
function firstCause(error: unknown): string {
  const { message, cause } = error as Error;
  return cause ? firstCause(cause) : message;
}

async function fetchFile(
  url: string,
  path: string,
  file: ModelFile,
  { env, systemProxy, signal }: DownloadOptions,
  onProgress: (received: number) => void,
): Promise<void> {
  onProgress(0);
  await mkdir(dirname(path), { recursive: true });
  const { fetch, proxyAgent } = await import('./proxy.ts');
  const dispatcher = proxyAgent(env, systemProxy);
  const part = `${path}.part`;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let received = 0;
    for await (const chunk of chunks) {
      if ((received += chunk.length) > file.bytes) throw new Error('it is longer than it should be.');
      onProgress(received);
      yield chunk;
    }
  }
  try {
    const { ok, status, body } = await fetch(url, { signal, dispatcher });
    if (!ok || !body) throw new Error(`the server answered ${status}.`);
    await pipeline(counted(body), createWriteStream(part), { signal });
    if (!(await isIntact(part, file))) throw new Error('its checksum is wrong.');
    await rename(part, path);
  } finally {
    await Promise.all([rm(part, { force: true }), dispatcher.destroy()]);
  }
}

async function isIntact(path: string, { sha256 }: ModelFile): Promise<boolean> {
  if (!existsSync(path)) return false;
  const sum = createHash('sha256');
  await pipeline(createReadStream(path), sum);
  return sum.digest('hex') === sha256;
}
