import { facetToken, scopeToken } from './documents.ts';

export interface Filter {
  /** Only these scopes. Unset means all. */
  scopes?: number[];
  hiddenScopes?: number[];
  /** A document needs one facet of each list. */
  facets?: string[][];
  since?: number;
  until?: number;
}

/** An FTS5 query for any of these tokens. Tokens hold no quotes, and the empty string matches nothing. */
export function anyOf(tokens: string[]): string {
  return `("${tokens.join('" OR "')}")`;
}

/** Narrows an FTS5 query by all of a filter but its dates. */
export function narrowed(match: string, { scopes, hiddenScopes = [], facets = [] }: Filter): string {
  const required = [...(scopes ? [scopes.map(scopeToken)] : []), ...facets.map((list) => list.map(facetToken))];
  const wanted = [match, ...required.map(anyOf)].join(' AND ');
  return hiddenScopes.length > 0 ? `(${wanted}) NOT ${anyOf(hiddenScopes.map(scopeToken))}` : wanted;
}

export function admitsScope({ scopes, hiddenScopes }: Filter, scope: number): boolean {
  return (scopes?.includes(scope) ?? true) && !hiddenScopes?.includes(scope);
}

/** The same test for a document that was found without FTS5. */
export function admits(filter: Filter, row: { scope: number; at: number; facets: string }): boolean {
  const { facets = [], since = -Infinity, until = Infinity } = filter;
  return (
    admitsScope(filter, row.scope) &&
    row.at >= since &&
    row.at <= until &&
    facets.every((list) => list.some((facet) => hasFacet(row, facet)))
  );
}

export function hasFacet(row: { facets: string }, facet: string): boolean {
  return row.facets.includes(` ${facetToken(facet)} `);
}
