export const MODEL = { repository: 'Xenova/all-MiniLM-L6-v2', revision: '751bff37182d3f1213fa05d7196b954e230abad9' };

export const DIMENSIONS = 384;

export interface ModelFile {
  /** In the repository, and in a folder that holds the model. */
  path: string;
  bytes: number;
  sha256: string;
}

export const MODEL_FILES = {
  tokenizerConfig: {
    path: 'tokenizer_config.json',
    bytes: 366,
    sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  },
  tokenizer: {
    path: 'tokenizer.json',
    bytes: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
  weights: {
    path: 'onnx/model_quantized.onnx',
    bytes: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
} satisfies Record<string, ModelFile>;

export interface EmbedderRequest {
  text: string;
  /** The model reads no more than so many. Its time grows with them. */
  tokens?: number;
}

export interface Embedding {
  /** Of the model's weights. Vectors of two models cannot be compared. */
  fingerprint: string;
  vector: Float32Array;
}

/** The embedder answers each text with one of these, in order. */
export type EmbedderReply = Embedding | { reason: string };

/** The model could not be fetched, loaded or run. The message is for the user. */
export class ModelFailure extends Error {}

/** Where the model is downloaded from. */
export function hubOf(env: Record<string, string | undefined>): string {
  return (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
}
