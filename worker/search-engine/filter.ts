import { facetToken, scopeToken } from './documents.ts';
import { hasBit } from './id-list.ts';
import type { Postings } from './postings.ts';

export interface Filter {
  /** Only these scopes. Unset means all. */
  scopes?: number[];
  hiddenScopes?: number[];
  /** A document needs one facet of each list. */
  facets?: string[][];
  since?: number;
  until?: number;
}

/** Tells by its id whether a document passes a filter, and has each of these tokens. */
export function admission(postings: Postings, filter: Filter, tokens: string[]): (id: number) => boolean {
  const { scopes, hiddenScopes = [], facets = [], since, until } = filter;
  const lists = [
    ...(scopes ? [scopes.map(scopeToken)] : []),
    ...facets.map((list) => list.map(facetToken)),
    ...tokens.map((token) => [token]),
  ].map((anyOf) => postings.having(anyOf));
  if ((since ?? until) !== undefined) lists.push(postings.dated(since ?? -Infinity, until ?? Infinity));
  const required = lists.map(({ bits }) => bits);
  const hidden = hiddenScopes.length > 0 ? postings.having(hiddenScopes.map(scopeToken)).bits : undefined;
  return (id) => {
    for (const bits of required) if (!hasBit(bits, id)) return false;
    return !hidden || !hasBit(hidden, id);
  };
}

export function hasFacet(row: { facets: string }, facet: string): boolean {
  return row.facets.includes(` ${facetToken(facet)} `);
}
