import type { MemoryType } from '../contract/memory.ts';
import type { ResultKind } from '../contract/search.ts';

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
