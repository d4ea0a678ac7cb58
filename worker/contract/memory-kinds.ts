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

export const EVIDENCE_KINDS = ['prompt', 'reply', 'call'] as const;
export const RESULT_KINDS = [...MEMORY_KINDS, ...EVIDENCE_KINDS] as const;
