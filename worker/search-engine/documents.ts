import { dateTokens } from './dates.ts';
import { foreignTermsIn, mayBeForeign } from './inflections.ts';
import type { Store } from './store.ts';
import { spellings, wordOf, type Word } from './tokenizer.ts';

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

interface Tokens {
  terms: string;
  facets: string;
}

const DELETIONS = [
  'DELETE FROM search_documents',
  'DELETE FROM search_unembedded',
  'DELETE FROM search_vectors',
  'DELETE FROM search_signs',
];

/** How much `commonTokens` reads. */
const SAMPLE = { documents: 200, characters: 2000 };

/** The facet of the documents that are not minor. */
export const MAJOR = '§';

/** A facet as one FTS token, which no word can be. */
export function facetToken(facet: string): string {
  return `§${facet.replace(/[^\p{L}\p{N}]/gu, '·').toLowerCase()}`;
}

export function scopeToken(scope: number): string {
  return `§s${scope}`;
}

/**
 * Brings these keys up to date, in the caller's transaction. A key without a document leaves the index. Past the
 * deadline it takes no further key, since rare foreign words cost fifty times the usual. Gives the keys that it took.
 */
export function putDocuments(
  store: Store,
  documents: Map<number, Document | undefined>,
  deadline = Infinity,
): number[] {
  const taken = new Map<number, Tokens | undefined>();
  for (const [key, document] of documents) {
    taken.set(key, document && tokensOf(document));
    if (performance.now() > deadline) break;
  }
  const stored = store
    .sql<Tokens & { id: number; key: number }>(
      'SELECT id, key, terms, facets FROM search_documents WHERE key IN (SELECT value FROM json_each(?))',
    )
    .all(JSON.stringify([...taken.keys()]));
  const outdated = new Map(stored.map((row) => [row.key, row]));
  const added: [key: number, document: Document, tokens: Tokens][] = [];
  for (const [key, tokens] of taken) {
    const document = documents.get(key);
    if (!document || !tokens) continue;
    const old = outdated.get(key);
    if (old?.terms === tokens.terms && old.facets === tokens.facets) {
      // It keeps its id, and so its vectors.
      const { conversation, thread, at } = document;
      store
        .sql('UPDATE search_documents SET conversation = ?, thread = ?, at = ? WHERE id = ?')
        .run(conversation, thread, at, old.id);
      outdated.delete(key);
    } else added.push([key, document, tokens]);
  }
  if (outdated.size > 0)
    remove(
      store,
      Array.from(outdated.values(), ({ id }) => id),
    );
  if (added.length > 0) add(store, added);
  return [...taken.keys()];
}

function remove(store: Store, ids: number[]): void {
  const these = 'id IN (SELECT value FROM json_each(?))';
  const list = JSON.stringify(ids);
  store
    .sql(
      `INSERT INTO search_terms (search_terms, rowid, terms, facets) SELECT 'delete', id, terms, facets FROM search_documents WHERE ${these}`,
    )
    .run(list);
  for (const deletion of DELETIONS) store.sql(`${deletion} WHERE ${these}`).run(list);
}

function add(store: Store, documents: [key: number, document: Document, tokens: Tokens][]): void {
  const ids = documents.map(([key, { scope, conversation, thread, minor, at }, { facets, terms }]) =>
    store.insert(
      'INSERT INTO search_documents (key, scope, conversation, thread, minor, at, facets, terms) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      key,
      scope,
      conversation,
      thread,
      Number(minor),
      at,
      facets,
      terms,
    ),
  );
  const prose = ids.filter((_, index) => documents[index]?.[1].prose);
  store.sql('INSERT INTO search_unembedded (id) SELECT value FROM json_each(?)').run(JSON.stringify(prose));
  // FTS5 writes out a segment at each statement that needs a journal, so its rows go in together.
  store
    .sql('INSERT INTO search_terms (rowid, terms, facets) SELECT id, terms, facets FROM search_documents WHERE id >= ?')
    .run(ids[0]);
}

/** Removes every document, in the caller's transaction. */
export function clearDocuments(store: Store): void {
  for (const deletion of DELETIONS) store.sql(deletion).run();
  store.sql("INSERT INTO search_terms (search_terms) VALUES ('delete-all')").run();
}

/**
 * A line each for the title's terms, the text's, the whole identifiers with the date, and the foreign stems.
 * Every term has a space on both sides, so that a plain search for a string finds it.
 */
export function tokensOf({ title, text, scope, facets, minor, prose, at }: Document): Tokens {
  const [inTitle, inText] = [spellings(title).map(wordOf), spellings(text).map(wordOf)];
  let wholes = ' ';
  const lineOf = (words: Word[]): string => {
    let line = ' ';
    for (const word of words) {
      for (const part of word.parts) line += `${part} `;
      for (const whole of word.wholes) wholes += `${whole} `;
    }
    return line;
  };
  const isForeign = (prose || !minor) && mayBeForeign(inTitle.concat(inText));
  const foreign = isForeign ? foreignTermsIn(`${title}\n${text}`) : [];
  return {
    terms: `${lineOf(inTitle)}\n${lineOf(inText)}\n${wholes}${dateTokens(at).join(' ')} \n ${foreign.join(' ')} `,
    facets: `${minor ? '' : MAJOR} ${scopeToken(scope)} ${facets.map(facetToken).join(' ')} `,
  };
}

/** The distinct terms of a document's text. */
export function textTermsOf({ terms }: Pick<Tokens, 'terms'>): string[] {
  return [...new Set(terms.split('\n')[1]?.trim().split(' '))];
}

/** Each token that a stored document is found by. `stored` is its terms and its facets. */
export function tokensIn(stored: string): Set<string> {
  return new Set(stored.match(/[^ \n]+/g));
}

/** The tokens of a sample of all documents, with the share of it that has each. The commonest come first. */
export function commonTokens(store: Store): [token: string, share: number][] {
  const sample = store.values<string>(
    `WITH RECURSIVE places (place) AS (SELECT 0 UNION ALL SELECT place + 1 FROM places LIMIT ${SAMPLE.documents})
     SELECT substr(terms, 1, ${SAMPLE.characters}) || ' ' || facets FROM search_documents WHERE id IN (
       SELECT (SELECT min(id) FROM search_documents WHERE id > place * (SELECT max(id) FROM search_documents) / ${SAMPLE.documents})
       FROM places)`,
  );
  const counts = new Map<string, number>();
  for (const stored of sample) for (const token of tokensIn(stored)) counts.set(token, (counts.get(token) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count > 1)
    .sort(([, a], [, b]) => b - a)
    .map(([token, count]) => [token, count / sample.length]);
}

/** Whether FTS5's lists disagree with the documents. */
export function termFaults(store: Store): string[] {
  try {
    store.sql("INSERT INTO search_terms (search_terms, rank) VALUES ('integrity-check', 1)").run();
    return [];
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_CORRUPT_VTAB') throw error;
    return ['the full-text index differs from its documents'];
  }
}
