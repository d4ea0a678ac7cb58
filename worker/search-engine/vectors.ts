import { DIMENSIONS } from './model.ts';
import type { Store } from './store.ts';

/** A dimension of a unit vector is seldom past 0.3, which this maps to the end of a byte's range. */
const SCALE = 400;
export const SIGN_WORDS = DIMENSIONS / 32;

interface Unembedded {
  id: number;
  key: number;
}

/** The newest come first: they are the likeliest to be looked for. */
export function nextUnembedded(store: Store, limit: number): Unembedded[] {
  return store
    .sql<Unembedded>(
      'SELECT id, key FROM search_unembedded CROSS JOIN search_documents USING (id) ORDER BY search_unembedded.id DESC LIMIT ?',
    )
    .all(limit);
}

export function countUnembedded(store: Store): number {
  return store.value<number>('SELECT count(*) FROM search_unembedded') ?? 0;
}

/** Stores the vectors of a document's passages, unless it was removed while they were made. */
export function putVectors(store: Store, id: number, vectors: Float32Array[]): void {
  if (store.sql('DELETE FROM search_unembedded WHERE id = ?').run(id).changes === 0) return;
  const bytes = vectors.map((vector) =>
    Int8Array.from(vector, (value) => Math.max(-127, Math.min(127, Math.round(value * SCALE)))),
  );
  const blobOf = (arrays: (Int8Array | Int32Array)[]): Buffer =>
    Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer)));
  store.sql('INSERT INTO search_vectors (id, vectors) VALUES (?, ?)').run(id, blobOf(bytes));
  store.sql('INSERT INTO search_signs (signs, id) VALUES (?, ?)').run(blobOf(vectors.map(signsOf)), id);
}

export function isCurrentModel(store: Store, fingerprint: string): boolean {
  return store.value<string>('SELECT fingerprint FROM search_model') === fingerprint;
}

/** Drops the vectors of any other model, and queues their documents again. */
export function adoptModel(store: Store, fingerprint: string): void {
  store.transaction(() => {
    store.sql('INSERT INTO search_unembedded (id) SELECT id FROM search_signs').run();
    for (const deletion of ['DELETE FROM search_vectors', 'DELETE FROM search_signs', 'DELETE FROM search_model'])
      store.sql(deletion).run();
    store.sql('INSERT INTO search_model (fingerprint) VALUES (?)').run(fingerprint);
  });
}

/** For each of these documents that has vectors, the cosine of its closest passage. */
export function similarities(store: Store, ids: number[], query: Float32Array): Map<number, number> {
  const rows = store
    .sql<[number, Buffer]>(
      'SELECT search_vectors.id, vectors FROM json_each(?) wanted CROSS JOIN search_vectors ON search_vectors.id = wanted.value',
    )
    .raw()
    .all(JSON.stringify(ids));
  return new Map(
    rows.map(([id, blob]) => [id, closest(new Int8Array(blob.buffer, blob.byteOffset, blob.length), query)]),
  );
}

export function signsOf(vector: Float32Array): Int32Array {
  return Int32Array.from({ length: SIGN_WORDS }, (_, word) =>
    vector.subarray(word * 32, word * 32 + 32).reduce((bits, value) => (bits << 1) | Number(value > 0), 0),
  );
}

function closest(passages: Int8Array, query: Float32Array): number {
  let best = -Infinity;
  for (let start = 0; start < passages.length; start += DIMENSIONS) {
    let product = 0;
    for (let at = 0; at < DIMENSIONS; at++) product += (passages[start + at] ?? 0) * (query[at] ?? 0);
    best = Math.max(best, product);
  }
  return best / SCALE;
}
