import type { Injection, Moment } from '../contract/recall.ts';
import type { Handlers } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import type { HookEvent } from '../ingest/events.ts';
import { getMemory } from '../memory/read.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { getProject } from '../projects/projects.ts';
import { knows, noteCompaction } from '../receipts/given.ts';
import { receiptsOf } from '../receipts/receipts.ts';
import type { Search } from '../search/search.ts';
import { cleanOutput, KEEP } from '../text/clean.ts';
import { estimateTokens } from '../text/text.ts';
import { filesOf } from '../tool-calls/call.ts';
import { compactionItems } from './after-compaction.ts';
import { startItems } from './at-start.ts';
import { followBranches } from './branches.ts';
import { errorItems } from './on-error.ts';
import { dropEdits, fileItems, noteEdit } from './on-file.ts';
import { promptItems } from './on-prompt.ts';
import { announceCall, isPlaced, recipientOf, type PlacedRecipient } from './recipient.ts';
import { contextOf, recordInjection } from './record.ts';
import { render, type Item } from './render.ts';
import { createScratchTables } from './scratch.ts';

export interface Recall {
  /** What to add to the agent's context. Called inside the hook's transaction, after its capture. */
  onEvent(event: HookEvent): string | undefined;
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

export function createRecall(core: Core, search: Search): Recall {
  const { db } = core;
  const branches = followBranches(core);
  createScratchTables(db);

  function inject(recipient: PlacedRecipient, moment: Moment, items: () => Iterable<Item>): string | undefined {
    const [enabled, budget] = SETTINGS[moment];
    const { recall } = core.settings;
    const rendered = recall[enabled] ? render(items(), recall[budget]) : undefined;
    if (rendered) recordInjection(core, recipient, moment, rendered);
    return rendered?.text;
  }

  function onStart(recipient: PlacedRecipient, cause: string): string | undefined {
    // A fork carries on its parent's context, with all that was recalled into it.
    if (cause === 'fork' || cause === 'subagent') return undefined;
    if (cause === 'compaction') {
      noteCompaction(core, contextOf(core, recipient));
      return inject(recipient, 'compaction', () => compactionItems(core, recipient));
    }
    // Chosen first and filtered after, so that each resume gets what is new and not the next page of the ranking.
    return inject(recipient, 'start', () =>
      (render(startItems(core, recipient), core.settings.recall.startTokens)?.items ?? []).filter(
        ({ memoryId = 0 }) => {
          const memory = getMemory(db, memoryId);
          return memory && !knows(db, recipient, memory);
        },
      ),
    );
  }

  function onEvent(event: HookEvent): string | undefined {
    // The commonest event of all is spared the look-ups.
    if (event.kind === 'after-call' && event.use.action !== 'edit' && !event.result.isError) return undefined;
    if (event.kind === 'end') dropEdits(db, event.sessionId);
    const recipient = recipientOf(core, event);
    if (event.kind === 'before-call' && event.use.action === 'cairn') announceCall(db, event.toolUseId, recipient);
    if (recipient === 'excluded' || !isPlaced(recipient)) return undefined;
    if (event.kind === 'start' || event.kind === 'turn-end') branches.follow(recipient);
    switch (event.kind) {
      case 'start':
        return onStart(recipient, event.cause);
      case 'prompt':
        return event.byMachine
          ? undefined
          : inject(recipient, 'prompt', () => promptItems(core, search, recipient, event.text));
      case 'before-call': {
        const [file] = filesOf(event.use);
        return file && inject(recipient, 'file', () => fileItems(core, recipient, file));
      }
      case 'after-call': {
        const { use, result } = event;
        if (!result.isError && !recipient.offRecord) for (const file of filesOf(use)) noteEdit(core, recipient, file);
        if (use.action !== 'command' || result.neverRan) return undefined;
        return inject(recipient, 'error', () =>
          errorItems(core, search, recipient, cleanOutput(core.settings, result.output, KEEP.output)),
        );
      }
      default:
        return undefined;
    }
  }

  function preview({ projectId }: { projectId: number }): Injection {
    const project = getProject(db, projectId);
    if (!project) throw new Refusal('That project no longer exists.');
    const { atStart, startTokens } = core.settings.recall;
    const place = { projectId, root: project.path && statIfAny(project.path) ? project.path : '' };
    const { text = '', items = [] } =
      (atStart && !isKeptOut(core, { project }) && render(startItems(core, place), startTokens)) || {};
    const memories = items.flatMap(({ memoryId: id, why }) =>
      id ? { id, title: getMemory(db, id)?.title ?? '', why } : [],
    );
    return { text, tokens: estimateTokens(text), memories };
  }

  return {
    onEvent,
    handlers: { 'recall.preview': preview, 'recall.receipts': ({ sessionId }) => receiptsOf(db, sessionId) },
    close: () => branches.close(),
  };
}
