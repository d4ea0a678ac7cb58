// Apart from the schemas, so that the command line can name them without loading a schema library.

export const MEMORY_TYPES = [
  'bugfix',
  'feature',
  'refactor',
  'change',
  'discovery',
  'decision',
  'gotcha',
  'preference',
] as const;
export type MemoryType = (typeof MEMORY_TYPES)[number];

export const MEMORY_KINDS = ['observation', 'summary', 'note'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];
