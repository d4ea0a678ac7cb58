import { join, resolve } from 'node:path';
import type { SemanticState } from '../contract/search.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { EMBEDDER_SCRIPT } from '../core/install.ts';
import { expandHome } from '../core/paths.ts';
import { downloadModel, missingFile, MODEL_BYTES } from '../search-engine/download.ts';
import { EmbedderProcess } from '../search-engine/embedder-process.ts';

import { MODEL, ModelFailure } from '../search-engine/model.ts';
import { Neighbours } from '../search-engine/neighbours.ts';
import { passagesOf } from '../search-engine/passages.ts';
import type { Meaning } from '../search-engine/rank.ts';
import { adoptModel, isCurrentModel, nextUnembedded, putVectors } from '../search-engine/vectors.ts';
import { entriesOf } from './entries.ts';

export interface ModelChoice {
  folder: string;
  /** The folder is Cairn's own, to be filled from the hub. */
  download: boolean;
}

/** Documents that are embedded between two commits. */
const BATCH = 32;
/** The model reads no further than this. */
const MAX_QUERY = 2000;
/** The agent waits for a prompt's vector. This is about 50 words of prose, and bounds the time for pasted paths and ids. */
const PROMPT_TOKENS = 64;
/** Loading the model takes longer than a prompt may wait, so it stays for this long in a conversation. */
const BETWEEN_PROMPTS = 30 * MINUTE;
const PROGRESS_STEP = MODEL_BYTES / 100;

/** Undefined while semantic search is off. */
export function modelChoice({ settings, paths }: Core): ModelChoice | undefined {
  const { modelDir, semantic = modelDir !== undefined } = settings.search;
  if (!semantic) return undefined;
  return modelDir === undefined
    ? { folder: join(paths.data, 'models', MODEL.repository), download: true }
    : { folder: resolve(paths.data, expandHome(modelDir, paths)), download: false };
}

/** Semantic search with one choice of model. Once broken it stays so, until another takes its place. */
export class Semantic {
  state: SemanticState = { state: 'ready' };
  readonly neighbours: Neighbours;
  readonly #core: Core;
  readonly #embedder: EmbedderProcess;
  readonly #closing = new AbortController();
  readonly #prepared: Promise<unknown>;
  #loadedUntil = 0;

  /** With `background` false nothing is downloaded or indexed. `after` is the end of the one that this replaces. */
  constructor(core: Core, choice: ModelChoice, background: boolean, after: Promise<void>) {
    this.#core = core;
    this.neighbours = new Neighbours(core.db);
    this.#embedder = new EmbedderProcess({
      script: EMBEDDER_SCRIPT,
      folder: choice.folder,
      after: (ms, callback) => core.clock.after(ms, callback),
      wantedFor: () => this.#loadedUntil - core.clock.now(),
    });
    const missing = missingFile(choice.folder);
    if (missing && choice.download && background)
      this.state = { state: 'downloading', received: 0, total: MODEL_BYTES };
    else if (missing) {
      const reason = choice.download
        ? 'The model has not been downloaded yet. That happens while Cairn is running.'
        : `search.modelDir: ${choice.folder} has no ${missing}.`;
      this.state = { state: 'broken', reason };
    }
    this.#prepared = background ? after.then(() => this.#guarded(() => this.#prepare(choice), Error)) : after;
  }

  /** Undefined unless the model works, and made the stored vectors. */
  async meaningOf(text: string, { ofPrompt = false } = {}): Promise<Meaning | undefined> {
    if (this.state.state !== 'ready') return undefined;
    if (ofPrompt) this.#loadedUntil = this.#core.clock.now() + BETWEEN_PROMPTS;
    return this.#guarded(async () => {
      const request = { text: text.slice(0, MAX_QUERY), tokens: ofPrompt ? PROMPT_TOKENS : undefined };
      const { vector, fingerprint } = await this.#embedder.embed(request);
      if (!isCurrentModel(this.#core.db, fingerprint)) return undefined;
      await this.neighbours.load();
      return { vector, neighbours: this.neighbours };
    });
  }

  /** Gives vectors to a batch of documents. False if there was none, or no working model. */
  async embedBatch(): Promise<boolean> {
    const { db } = this.#core;
    await this.#prepared;
    const embedded = await this.#guarded(async () => {
      const batch = new Map<number, Float32Array[]>();
      const waiting = nextUnembedded(db, BATCH);
      const entries = entriesOf(
        db,
        waiting.map(({ key }) => key),
      );
      for (const { id, key } of waiting) {
        const entry = entries.get(key);
        const vectors: Float32Array[] = [];
        // One passage at a time, so that a query never waits behind more.
        for (const passage of entry ? passagesOf(entry) : []) vectors.push(await this.#embed(passage));
        batch.set(id, vectors);
      }
      if (batch.size === 0) return false;
      db.transaction(() => batch.forEach((vectors, id) => putVectors(db, id, vectors)));
      this.#core.changed('status');
      return true;
    });
    return embedded ?? false;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#embedder.stop(), this.#prepared]);
  }

  async #embed(text: string): Promise<Float32Array> {
    const { vector, fingerprint } = await this.#embedder.embed({ text });
    this.#closing.signal.throwIfAborted();
    if (!isCurrentModel(this.#core.db, fingerprint)) {
      adoptModel(this.#core.db, fingerprint);
      this.neighbours.forget();
    }
    return vector;
  }

  /** Runs the model once, so that one that is broken shows as such before anything needs it. */
  async #prepare({ folder, download }: ModelChoice): Promise<void> {
    const { signal } = this.#closing;
    if (download) {
      await downloadModel(folder, {
        env: this.#core.env,
        systemProxy: this.#core.systemProxy,
        signal,
        onProgress: (received, total) => {
          if (this.state.state === 'downloading' && received - this.state.received < PROGRESS_STEP) return;
          this.#become({ state: 'downloading', received, total });
        },
      });
    }
    signal.throwIfAborted();
    await this.#embed('');
    this.#become({ state: 'ready' });
  }

  /** Turns this kind of failure into the broken state. Work that closing cut short is no failure. */
  async #guarded<Value>(
    work: () => Promise<Value>,
    failure: new () => Error = ModelFailure,
  ): Promise<Value | undefined> {
    const { signal } = this.#closing;
    if (signal.aborted || this.state.state === 'broken') return undefined;
    try {
      return await work();
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof failure)) throw error;
      this.#core.log.warn('semantic search is broken');
      this.#become({ state: 'broken', reason: error.message });
      await this.#embedder.stop();
      return undefined;
    }
  }

  #become(state: SemanticState): void {
    this.state = state;
    this.#core.changed('status');
  }
}
