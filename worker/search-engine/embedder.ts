// The child process that runs the model: embedder.ts FOLDER. ONNX Runtime can abort a process, so it gets its own.
import { Tokenizer } from '@huggingface/tokenizers';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIMENSIONS, MODEL_FILES, type EmbedderReply, type EmbedderRequest } from './model.ts';

/** The length that the model was trained on. */
const MAX_TOKENS = 256;

type Embed = (request: EmbedderRequest) => Promise<Float32Array>;

async function load(folder: string): Promise<{ fingerprint: string; embed: Embed }> {
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const read = (file: { path: string }): Buffer => readFileSync(join(folder, file.path));
  const json = (file: { path: string }): object => JSON.parse(new TextDecoder().decode(read(file))) as object;
  const tokenizer = new Tokenizer(json(MODEL_FILES.tokenizer), json(MODEL_FILES.tokenizerConfig));
  const weights = read(MODEL_FILES.weights);
  // One thread, since the agent and its builds need the other cores.
  const session = await InferenceSession.create(weights, { intraOpNumThreads: 1, interOpNumThreads: 1 });

  const embed: Embed = async ({ text, tokens = MAX_TOKENS }) => {
    const { ids } = tokenizer.encode(text);
    ids.splice(tokens - 1, Math.max(0, ids.length - tokens));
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
  for (let token = 0; token < states.length; token += DIMENSIONS)
    for (let at = 0; at < DIMENSIONS; at++) sum[at] = (sum[at] ?? 0) + (states[token + at] ?? 0);
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

const model = load(process.argv[2] ?? '');

async function answer(request: EmbedderRequest): Promise<EmbedderReply> {
  try {
    const { fingerprint, embed } = await model;
    return { fingerprint, vector: await embed(request) };
  } catch (error) {
    return { reason: error instanceof Error ? error.message : String(error) };
  }
}

// The channel is all that keeps this process alive, so it ends when its parent lets go or dies.
let queue: Promise<unknown> = answer({ text: '' });
process.on('message', (request: EmbedderRequest) => {
  queue = queue.then(() => answer(request)).then((reply) => process.send?.(reply, () => {}));
});
