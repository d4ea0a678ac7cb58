export { deedsOf, type Deeds } from './deeds.ts';
export { noteLocally } from './note.ts';
export { summarizeLocally } from './summary.ts';
