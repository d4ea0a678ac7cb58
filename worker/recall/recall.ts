import { actionOf, filesOf } from '../calls/call.ts';
import type { HookPayload } from '../contract/hook.ts';
import type { Injection, Moment } from '../contract/recall.ts';
import type { Handlers } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { isRecord } from '../core/json.ts';
import { estimateTokens } from '../core/text.ts';
import type { Finder } from '../finder/finder.ts';
import { getMemory } from '../memory/store.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { getProject } from '../projects/projects.ts';
import { compactionItems } from './after-compaction.ts';
import { startItems } from './at-start.ts';
import { followBranches } from './branches.ts';
import { errorItems } from './on-error.ts';
import { dropEdits, fileItems, noteEdit } from './on-file.ts';
import { promptItems } from './on-prompt.ts';
import { announceCall, isPlaced, readerOf, type PlacedReader } from './reader.ts';
import { knows, markCompacted } from './recalled.ts';
import { receiptsOf, recordInjection } from './receipts.ts';
import { render, type Item } from './render.ts';
import { createScratchTables } from './scratch.ts';

export interface Recall {
  /** What to add to the agent's context. Called inside the hook's transaction, after its capture. */
  onHook(payload: HookPayload, startFolder: string | undefined): string | undefined;
  handlers: Handlers<'recall.preview' | 'recall.receipts'>;
  close(): void;
}

const SETTINGS = {
  start: ['atStart', 'startTokens'],
  compaction: ['afterCompaction', 'startTokens'],
  prompt: ['onPrompt', 'momentTokens'],
  file: ['onFile', 'momentTokens'],
  error: ['onError', 'momentTokens'],
} as const;

const OWN_TOOL = 'mcp__plugin_cairn_cairn__';

export function createRecall(core: Core, finder: Finder): Recall {
  const { db } = core;
  const branches = followBranches(core);
  createScratchTables(db);

  function inject(reader: PlacedReader, moment: Moment, items: () => Iterable<Item>): string | undefined {
    const [enabled, budget] = SETTINGS[moment];
    const { recall } = core.settings;
    const rendered = recall[enabled] ? render(items(), recall[budget]) : undefined;
    if (rendered) recordInjection(core, reader, moment, rendered);
    return rendered?.text;
  }

  function onSessionStart(reader: PlacedReader, source: string | undefined): string | undefined {
    // A fork carries on its parent's context, with all that was recalled into it.
    if (source === 'fork') return undefined;
    if (source === 'compact') {
      markCompacted(core, reader);
      return inject(reader, 'compaction', () => compactionItems(core, reader));
    }
    // Chosen first and filtered after, so that each resume gets what is new and not the next page of the ranking.
    return inject(reader, 'start', () =>
      (render(startItems(core, reader), core.settings.recall.startTokens)?.items ?? []).filter(({ memoryId = 0 }) => {
        const memory = getMemory(db, memoryId);
        return memory && !knows(db, reader, memory);
      }),
    );
  }

  function onHook(payload: HookPayload, startFolder: string | undefined): string | undefined {
    const { hook_event_name: event, tool_name: tool = '', tool_input: input } = payload;
    // The commonest hook of all: it is spared the look-ups.
    if (event === 'PostToolUse' && actionOf(tool) !== 'edit') return undefined;
    if (event === 'SessionEnd') dropEdits(db, payload.session_id);

    const reader = readerOf(core, payload, startFolder);
    if (event === 'PreToolUse' && tool.startsWith(OWN_TOOL)) announceCall(db, payload.tool_use_id ?? '', reader);
    if (reader === 'excluded' || !isPlaced(reader)) return undefined;

    const [file] = filesOf({ tool, input: isRecord(input) ? input : {} });
    if (event === 'SessionStart' || event === 'Stop') branches.follow(reader);
    if (event === 'PostToolUse' && file && !reader.offRecord) noteEdit(core, reader, file);

    if (event === 'SessionStart') return onSessionStart(reader, payload.source);
    if (event === 'UserPromptSubmit')
      return inject(reader, 'prompt', () => promptItems(core, finder, reader, payload.prompt ?? ''));
    if (event === 'PreToolUse' && file) return inject(reader, 'file', () => fileItems(core, reader, file));
    if (event === 'PostToolUseFailure' && actionOf(tool) === 'command' && !payload.is_interrupt)
      return inject(reader, 'error', () => errorItems(core, finder, reader, payload.error ?? ''));
    return undefined;
  }

  function preview({ projectId }: { projectId: number }): Injection {
    const project = getProject(db, projectId);
    if (!project) throw new Refusal('That project no longer exists.');
    const { atStart, startTokens } = core.settings.recall;
    const place = { projectId, root: project.path && statIfAny(project.path) ? project.path : '' };
    const { text = '', items = [] } =
      (atStart && !isExcluded(core, project) && render(startItems(core, place), startTokens)) || {};
    const memories = items.flatMap(({ memoryId: id, why }) =>
      id ? { id, title: getMemory(db, id)?.title ?? '', why } : [],
    );
    return { text, tokens: estimateTokens(text), memories };
  }

  return {
    onHook,
    handlers: { 'recall.preview': preview, 'recall.receipts': ({ sessionId }) => receiptsOf(db, sessionId) },
    close: () => branches.close(),
  };
}
