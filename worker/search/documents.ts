import { dateTokens } from './dates.ts';
import type { Store } from './schema.ts';
import { spellings, wordOf } from './tokenizer.ts';

export interface Text {
  title: string;
  text: string;
}

export interface Document extends Text {
  /** The part of the collection that it is in, such as a project. */
  scope: number;
  /** What else it can be filtered by, such as `kind:note`. */
  facets: string[];
  conversation: string | null;
  /** Documents of one thread tell of the same event. */
  thread: number | null;
  /** Raw material, which gives way to the other documents of its thread. */
  minor: boolean;
  /** Whether it is worth a vector. */
  prose: boolean;
  at: number;
}

interface Indexed {
  id: number;
  terms: string;
  facets: string;
}

const TABLES = ['search_documents', 'search_unembedded', 'search_vectors', 'search_signs'];

/** The facet of the documents that are not minor. */
export const MAJOR = '§';

/** A facet as one FTS token, which no word can be. */
export function facetToken(facet: string): string {
  return `§${facet.replace(/[^\p{L}\p{N}]/gu, '·').toLowerCase()}`;
}

export function scopeToken(scope: number): string {
  return `§s${scope}`;
}

/** Brings these keys up to date, in the caller's transaction. A key without a document leaves the index. */
export function putDocuments(store: Store, documents: [key: number, document: Document | undefined][]): void {
  const removed: Indexed[] = [];
  const added: Indexed[] = [];
  for (const [key, document] of documents) {
    const old = store.sql<Indexed>('SELECT id, terms, facets FROM search_documents WHERE key = ?').get(key);
    const fresh = document && { ...document, ...tokensOf(document) };
    const place = fresh && [fresh.scope, fresh.conversation, fresh.thread, Number(fresh.minor), fresh.at];
    if (old && place && old.terms === fresh.terms && old.facets === fresh.facets) {
      store
        .sql('UPDATE search_documents SET scope = ?, conversation = ?, thread = ?, minor = ?, at = ? WHERE id = ?')
        .run(...place, old.id);
      continue;
    }
    if (old) {
      removed.push(old);
      for (const table of TABLES) store.sql(`DELETE FROM ${table} WHERE id = ?`).run(old.id);
    }
    if (!place) continue;
    const { terms, facets } = fresh;
    const { lastInsertRowid } = store
      .sql(
        'INSERT INTO search_documents (key, scope, conversation, thread, minor, at, facets, terms) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      )
      .run(key, ...place, facets, terms);
    added.push({ id: Number(lastInsertRowid), terms, facets });
    if (fresh.prose) store.sql('INSERT INTO search_unembedded (id) VALUES (?)').run(lastInsertRowid);
  }
  // FTS5 writes out a segment whenever an id falls or another statement needs a journal, so its rows go last, in order.
  for (const { id, terms, facets } of removed.sort((a, b) => a.id - b.id)) {
    store
      .sql("INSERT INTO search_terms (search_terms, rowid, terms, facets) VALUES ('delete', ?, ?, ?)")
      .run(id, terms, facets);
  }
  for (const { id, terms, facets } of added) {
    store.sql('INSERT INTO search_terms (rowid, terms, facets) VALUES (?, ?, ?)').run(id, terms, facets);
  }
}

/** Removes every document, in the caller's transaction. */
export function clearDocuments(store: Store): void {
  for (const table of TABLES) store.sql(`DELETE FROM ${table}`).run();
  store.sql("INSERT INTO search_terms (search_terms) VALUES ('delete-all')").run();
}

/** Every term has a space on both sides, so that a plain search for a string finds it. */
export function tokensOf({ title, text, scope, facets, minor, at }: Document): Omit<Indexed, 'id'> {
  let wholes = ' ';
  const lineOf = (source: string): string => {
    let line = ' ';
    for (const spelling of spellings(source)) {
      const word = wordOf(spelling);
      for (const part of word.parts) line += `${part} `;
      for (const whole of word.wholes) wholes += `${whole} `;
    }
    return line;
  };
  return {
    terms: `${lineOf(title)}\n${lineOf(text)}\n${wholes}${dateTokens(at).join(' ')} `,
    facets: `${minor ? '' : MAJOR} ${scopeToken(scope)} ${facets.map(facetToken).join(' ')} `,
  };
}

/**
 * A removed document's terms stay in FTS5's segments until those are merged. Returns a step that merges a little,
 * and answers false once all the segments that exist now have become one.
 */
export function compaction(store: Store): () => boolean {
  const changes = (): number => store.value<number>('SELECT total_changes()') ?? 0;
  // A negative count starts a merge of everything, and a positive one goes on with it.
  let pages = -64;
  return () => {
    const before = changes();
    store.sql(`INSERT INTO search_terms (search_terms, rank) VALUES ('merge', ${pages})`).run();
    pages = Math.abs(pages);
    return changes() - before > 1;
  };
}
