import type { SummarySections } from '../../worker/contract/memory.ts';

export const SECTIONS: [keyof SummarySections, string][] = [
  ['request', 'Asked'],
  ['nextSteps', 'Next steps'],
  ['learned', 'Learned'],
  ['investigated', 'Investigated'],
  ['notes', 'Notes'],
];
