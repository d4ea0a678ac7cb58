// How much of a change still stands. An edit names the lines that it replaces, so this is counted, in any language.
import type { Rewrite } from '../contract/recap.ts';
import { editsOfTurn } from '../conversations/calls.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Db } from '../db/db.ts';
import { changesOf, netLines } from '../observer/local/changes.ts';
import { wasCut } from '../text/text.ts';
import { filesBesideTests } from './pieces.ts';
import { oncePerTurn, type Work } from './work.ts';

/** Shares of a change's lines. Past `mostly`, half of what the agent said of it was no longer true, by model-made labels. */
const REWRITTEN = { mostly: 0.6, partly: 0.4 };
/** A shorter line, such as a closing brace, could be anyone's. */
const TELLING = 8;
/** How many of the later changes to a turn's files are read, and the largest size of a turn that is. Hooks wait meanwhile. */
const READ = { turns: 20, size: 200 };

interface FileLines {
  written: boolean;
  added: string[];
  removed: string[];
}

/** By path. A file is missing if its edits name no lines, as by the shell, or were too long to keep or to read. */
type Lines = Map<string, FileLines>;

/** `changes` are oldest first. Tests count only for a turn that wrote nothing else. */
export function rewriteFinder(db: Db, changes: Work[]): (turn: Work) => Rewrite | undefined {
  const linesOf = oncePerTurn((turn) => readLines(db, turn));
  const touches = changes.flatMap((turn) => turn.files.map((file) => ({ turn, file })));
  const byFile = Map.groupBy(touches, ({ turn, file }) => `${turn.projectId} ${file}`);
  return (turn) => {
    const code = filesBesideTests(turn);
    const files = code.length > 0 ? code : turn.files;
    const after = files.flatMap((file) =>
      (byFile.get(`${turn.projectId} ${file}`) ?? []).filter((touch) => touch.turn.at > turn.at).slice(0, READ.turns),
    );
    if (after.length === 0) return undefined;
    const later = [...new Set(after.map((touch) => touch.turn))].sort((a, b) => a.at - b.at).slice(0, READ.turns);
    const own = new Map(files.map((file) => [file, new Set(linesOf(turn).get(file)?.added)]));
    const counted = countedRewrite(own, later, linesOf);
    if (counted) return counted;
    const hasLines = [...own.values()].some((lines) => lines.size > 0);
    const isUncounted = (next: Work): boolean =>
      next.sessionId === turn.sessionId &&
      (!hasLines || next.files.some((file) => own.has(file) && !(linesOf(turn).has(file) && linesOf(next).has(file))));
    const uncounted = later.findLast(isUncounted);
    return uncounted && { by: uncounted.id, extent: 'unknown' };
  };
}

function countedRewrite(
  own: Map<string, Set<string>>,
  later: Work[],
  linesOf: (turn: Work) => Lines,
): Rewrite | undefined {
  const takenBy = new Map<string, number>();
  for (const turn of later) {
    for (const [path, { written, removed }] of linesOf(turn)) {
      const lines = own.get(path) ?? new Set<string>();
      for (const line of written ? lines : removed)
        if (lines.has(line) && !takenBy.has(line)) takenBy.set(line, turn.id);
    }
    // A line that only moved, or was put back, stands.
    for (const { added } of linesOf(turn).values()) for (const line of added) takenBy.delete(line);
  }
  const share = takenBy.size / new Set([...own.values()].flatMap((lines) => [...lines])).size;
  const [most] = [...Map.groupBy(takenBy.values(), (id) => id)].sort(([, a], [, b]) => b.length - a.length);
  if (!most || share < REWRITTEN.partly) return undefined;
  return { by: most[0], extent: share < REWRITTEN.mostly ? 'partly' : 'mostly' };
}

function readLines(db: Db, { turnId, sessionId, size }: Work): Lines {
  const lines: Lines = new Map();
  if (turnId === undefined || size > READ.size) return lines;
  for (const change of changesOf(editsOfTurn(db, turnId), findConversation(db, sessionId ?? '')?.root ?? '')) {
    const { added, removed } = netLines(change);
    const all = [...added, ...removed];
    if (all.length === 0 || wasCut(`\n${all.join('\n')}\n`)) continue;
    lines.set(change.path, { written: change.written, added: added.filter((line) => line.length >= TELLING), removed });
  }
  return lines;
}
