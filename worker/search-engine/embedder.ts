// The child process that runs the model: embedder.ts FOLDER. ONNX Runtime can abort a process, so it gets its own.
import { Tokenizer } from '@huggingface/tokenizers';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIMENSIONS, MODEL_FILES, type EmbedderReply } from './model.ts';

/** The length that the model was trained on. */
const MAX_TOKENS = 256;

async function load(folder: string): Promise<{ fingerprint: string; embed: (text: string) => Promise<Float32Array> }> {
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const read = (file: { path: string }): Buffer => readFileSync(join(folder, file.path));
  const json = (file: { path: string }): object => JSON.parse(new TextDecoder().decode(read(file))) as object;
  const tokenizer = new Tokenizer(json(MODEL_FILES.tokenizer), json(MODEL_FILES.tokenizerConfig));
  const weights = read(MODEL_FILES.weights);
  // One thread, since the agent and its builds need the other cores.
  const session = await InferenceSession.create(weights, { intraOpNumThreads: 1, interOpNumThreads: 1 });

  const embed = async (text: string): Promise<Float32Array> => {
    const { ids } = tokenizer.encode(text);
    ids.splice(MAX_TOKENS - 1, Math.max(0, ids.length - MAX_TOKENS));
    const tensor = (value: (id: number) => number): InstanceType<typeof Tensor> =>
      new Tensor('int64', BigInt64Array.from(ids.map(value), BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor((id) => id),
      attention_mask: tensor(() => 1),
      token_type_ids: tensor(() => 0),
    });
    if (states?.dims[2] !== DIMENSIONS) throw new Error(`its vectors do not have ${DIMENSIONS} dimensions`);
    return pooled(states.data as Float32Array);
  };
  return { fingerprint: hash('sha256', weights), embed };
}

/** The mean of the tokens' states, at unit length. */
function pooled(states: Float32Array): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  states.forEach((value, index) => (sum[index % DIMENSIONS] = (sum[index % DIMENSIONS] ?? 0) + value));
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

const model = load(process.argv[2] ?? '');

async function answer(text: string): Promise<EmbedderReply> {
  try {
    const { fingerprint, embed } = await model;
    return { fingerprint, vector: await embed(text) };
  } catch (error) {
    return { reason: error instanceof Error ? error.message : String(error) };
  }
}

// The channel is all that keeps this process alive, so it ends when its parent lets go or dies.
let queue: Promise<unknown> = answer('');
process.on('message', (text: string) => {
  queue = queue.then(() => answer(text)).then((reply) => process.send?.(reply, () => {}));
});
