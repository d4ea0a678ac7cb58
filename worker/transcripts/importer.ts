import { existsSync, statSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import type { Importer, ImportRun } from '../imports/importer.ts';
import { findConversation } from '../ingest/conversations.ts';
import { isTranscriptName, parentOf, rootsOf, START_BYTES } from './layout.ts';
import { isCompressed, plainStart } from './lines.ts';
import { FINISHED_AFTER, readTranscript, type Transcript } from './reader.ts';

/** Whichever of these comes first in a line that is a JSON object tells whose file it is. */
const CODEX_FIELD =
  /"type": ?"(?:session_meta|response_item|event_msg|turn_context|function_call|input_text)"|"record_type":|"instructions":/;
const CLAUDE_FIELD =
  /"(?:parentUuid|leafUuid|isSidechain)":|"type": ?"(?:user|assistant|file-history-snapshot)"|^\{"type": ?"[\w-]+".*"sessionId":/;
const ANY_FIELD = new RegExp(`(?<codex>${CODEX_FIELD.source})|${CLAUDE_FIELD.source}`);

export const transcriptImporter: Importer = {
  format: 'transcript',

  recognises(start, path) {
    if (isCompressed(path)) return isTranscriptName(path);
    const opening = start.toString('utf8', 0, 256).trimStart();
    // Claude Code leaves empty files behind. And a note may quote a transcript, but does not start with one.
    if (!opening && start.length < 256) return isTranscriptName(path);
    if (!opening.startsWith('{') && !isTranscriptName(path)) return false;
    return agentOf(start) !== undefined;
  },

  async read(path, run) {
    const { core, importId, signal } = run;
    await learnPrivateTurns(parentOf(path), run);
    const file = await identify(path);
    if (!file) return;
    // The agent may be in the middle of a turn, and may even be the one who asked for this import.
    const watched = rootsOf(core.paths).some((root) => path.startsWith(root.path + sep));
    let reported = 0;
    await readTranscript(core, file, {
      importId,
      signal,
      isFinished: (lastAt) => !watched || core.clock.now() - lastAt > FINISHED_AFTER,
      onSlice({ offset }) {
        run.progress({ bytes: offset - reported });
        reported = offset;
      },
    });
  },
};

/** A subagent's file may be imported without its parent's, which alone says whether its turn was private. */
async function learnPrivateTurns(parent: string | undefined, { core, signal }: ImportRun): Promise<void> {
  if (!parent || findConversation(core.db, basename(parent, '.jsonl')) || !existsSync(parent)) return;
  const file = await identify(parent);
  if (file) await readTranscript(core, file, { skipTo: file.size, signal, isFinished: () => false, onSlice() {} });
}

/** Undefined for a file with nothing in it. */
async function identify(path: string): Promise<Transcript | undefined> {
  const { size, mtimeMs } = statSync(path);
  const start = await plainStart({ path, size }, START_BYTES);
  const agent = agentOf(start);
  if (!agent && start.toString().trim()) throw new Refusal('It is not a transcript of Claude Code or Codex.');
  return agent && { path, agent, size, mtimeMs };
}

function agentOf(start: Buffer): Transcript['agent'] | undefined {
  for (let from = 0, end; from < start.length; from = end + 1) {
    end = start.indexOf('\n', from);
    if (end === -1) end = start.length;
    const text = start.toString('utf8', from, end).trimStart();
    const found = text.startsWith('{') && ANY_FIELD.exec(text);
    if (found) return found.groups?.codex ? 'codex' : 'claude';
  }
  return undefined;
}
