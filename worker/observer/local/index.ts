export { auditLocally } from './audit.ts';
export { extractLocally } from './extract.ts';
export { noteLocally } from './note.ts';
export { summarizeLocally } from './summary.ts';
