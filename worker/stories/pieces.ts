// Most turns only follow up on an earlier one: a test, a wording, a reviewer's remark. A recap tells of whole pieces of work.
import type { Work } from './work.ts';

/** A conversation, or the part of one that was done on one branch. */
export interface Piece {
  /** Oldest first. */
  turns: [Work, ...Work[]];
  /** Those that changed something. Empty for an inquiry. */
  changes: Work[];
  /** That of its last change: work is often begun on one branch and carried to another. */
  branch: string | null;
}

/** Work that wrote less than this before the branch changed was the run-up to what came after. */
const RUN_UP = 8;
export const DOCUMENT = /\.(?:mdx?|txt|rst|adoc)$/i;
const TESTS = /(?:^|[/._-])(?:tests?|spec|e2e|testenv)[/._]/;

export function isChange({ files, kind }: Work): boolean {
  return files.length > 0 || kind !== 'summary';
}

export function filesBesideTests({ files }: Work): string[] {
  return files.filter((file) => !TESTS.test(file));
}

/** Whether it changed more than tests and documents. */
export function changesCode(turn: Work): boolean {
  return isChange(turn) && (turn.files.length === 0 || filesBesideTests(turn).some((file) => !DOCUMENT.test(file)));
}

export function sizeOf(turns: Work[]): number {
  return turns.reduce((sum, { size }) => sum + size, 0);
}

/** `turns` are oldest first, and may be of many conversations. */
export function piecesOf(turns: Work[]): Piece[] {
  const conversations = Map.groupBy(turns, ({ projectId, sessionId }) => `${projectId} ${sessionId}`);
  return [...conversations.values()].flatMap(piecesOfConversation);
}

/** A new piece begins where a conversation goes on to other files on another branch. */
function piecesOfConversation(conversation: Work[]): Piece[] {
  const stretches: Work[][] = [];
  let talk: Work[] = [];
  for (const turn of conversation) {
    talk.push(turn);
    if (!isChange(turn)) continue;
    const stretch = stretches.at(-1);
    if (stretch && stretch.at(-1)?.branch === turn.branch) stretch.push(...talk);
    else stretches.push(talk);
    talk = [];
  }
  const runs: Work[][] = [];
  for (const stretch of [...stretches, talk]) {
    const run = runs.at(-1);
    if (run && (sizeOf(run) < RUN_UP || continues(stretch, run))) run.push(...stretch);
    else runs.push(stretch);
  }
  return (runs as Piece['turns'][]).map((turns) => {
    const changes = turns.filter(isChange);
    return { turns, changes, branch: (changes.at(-1) ?? turns[0]).branch };
  });
}

function continues(stretch: Work[], earlier: Work[]): boolean {
  const changed = new Set(earlier.flatMap(({ files }) => files));
  const own = stretch.flatMap(filesBesideTests);
  return own.length === 0 || own.some((file) => changed.has(file));
}
