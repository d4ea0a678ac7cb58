import type { MemoryType } from '../contract/memory.ts';
import type { ResultKind } from '../contract/search.ts';

/** What code or a model wrote down about a whole turn. It tells the same as the turn's prompt, calls and reply. */
export const RECORD = 'record';
/** The only facet of a memory that no longer holds. It is indexed to lead to its replacement, and is never shown. */
export const RETIRED = 'retired';

export function kindFacet(kind: ResultKind): string {
  return `kind:${kind}`;
}

export function typeFacet(type: MemoryType): string {
  return `type:${type}`;
}

export function fileFacet(path: string): string {
  return `file:${path}`;
}

/** A file is found by its path and by its name alone. */
export function fileFacets(paths: string[]): string[] {
  return paths.flatMap((path) => [fileFacet(path), fileFacet(path.slice(path.lastIndexOf('/') + 1))]);
}
