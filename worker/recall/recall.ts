import { below } from '../projects/paths.ts';
import type { Meaning } from '../search-engine/rank.ts';
import type { Injection, Moment } from '../contract/recall.ts';
import type { Handlers, Parsed } from '../contract/requests.ts';
import type { Core } from '../core/core.ts';
import type { HookEvent } from '../ingest/events.ts';
import { getMemory } from '../memory/read.ts';
import { givenAt, knows, noteCompaction, noteGiven } from '../receipts/given.ts';
import { receiptsOf } from '../receipts/receipts.ts';
import type { Search } from '../search/search.ts';
import { stripTags } from '../text/strip-tags.ts';
import { estimateTokens, head } from '../text/text.ts';
import { filesOf } from '../tool-calls/call.ts';
import { compactionItems } from './after-compaction.ts';
import { GUIDANCE, ruleProposals, START_CHARACTERS, startItems } from './at-start.ts';
import { followBranches } from './branches.ts';
import { memoryItems, type Scene } from './items.ts';
import { errorItems, mayReportError } from './on-error.ts';
import { dropEdits, fileItems, noteEdit } from './on-file.ts';
import { promptItems } from './on-prompt.ts';
import { asInjection, imaginedRecipient } from './preview.ts';
import { endPrivateTurn, notePrivateTurn } from './private-turns.ts';
import { announceCall, isPlaced, type PlacedRecipient, type Recipient, recipientOf } from './recipient.ts';
import { contextOf, recordInjection } from './record.ts';
import { type Item, type Limits, render, type Rendered } from './render.ts';
import { createScratchTables } from './scratch.ts';

export interface Recall {
  /** What to add to the agent's context. Called inside the hook's transaction, after its capture. */
  onEvent(event: HookEvent, meaning?: Meaning): string | undefined;
  /** A prompt's meaning for `onEvent`, unless the model takes too long. Awaited before the hook's transaction. */
  meaningOf(event: HookEvent): Promise<Meaning | undefined>;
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

/** How long a prompt waits for its vector, and how much of it the model reads. */
const MEANING = { deadline: 100, characters: 400 };

const gistOf = (prompt: string): string => head(stripTags(prompt).stripped, MEANING.characters);

/** Most events are calls that neither edit nor fail, and these are spared `onEvent`. */
export function mayRecall(event: HookEvent): boolean {
  return event.kind !== 'after-call' || event.use.action === 'edit' || mayReportError(event);
}

export function createRecall(core: Core, search: Search): Recall {
  const { db } = core;
  const branches = followBranches(core);
  createScratchTables(db);

  // In a small budget it would push out the rules.
  const guidance = (): string => (core.settings.recall.startTokens >= 3 * estimateTokens(GUIDANCE) ? GUIDANCE : '');
  const sceneOf = (recipient: Recipient): Scene => ({ core, search, ...recipient, recipient });

  function renderMoment(moment: Moment, items: () => Iterable<Item>, limits?: Partial<Limits>): Rendered | undefined {
    const [enabled, budget] = SETTINGS[moment];
    const { recall } = core.settings;
    return recall[enabled] ? render(items(), { tokens: recall[budget], ...limits }) : undefined;
  }

  function inject(
    recipient: Recipient,
    moment: Moment,
    items: () => Iterable<Item>,
    limits?: Partial<Limits>,
  ): string | undefined {
    const rendered = renderMoment(moment, items, limits);
    if (rendered?.items.length) recordInjection(core, recipient, moment, rendered);
    return rendered?.text;
  }

  function renderStart(scene: Scene): Rendered | undefined {
    const limits = { tokens: core.settings.recall.startTokens, characters: START_CHARACTERS, guidance: guidance() };
    return render(startItems(scene), limits);
  }

  function onStart(recipient: Recipient, cause: Extract<HookEvent, { kind: 'start' }>['cause']): string | undefined {
    const scene = sceneOf(recipient);
    // A fork carries on its parent's context, with all that was recalled into it.
    if (cause === 'fork') return undefined;
    if (cause === 'subagent') return inject(recipient, 'start', () => memoryItems(scene, ruleProposals(scene)));
    if (cause === 'compaction') {
      noteCompaction(core, contextOf(core, recipient));
      return inject(recipient, 'compaction', () => compactionItems(scene, recipient), { guidance: guidance() });
    }
    // Chosen first and filtered after, so that each resume gets what is new and not the next page of the ranking.
    const isNew = ({ memoryId, key = '' }: Item): boolean => {
      const memory = memoryId === undefined ? undefined : getMemory(db, memoryId);
      return memory ? !knows(db, recipient, memory) : givenAt(db, recipient, key) === undefined;
    };
    const items = (): Item[] =>
      (renderStart(scene)?.items ?? []).filter(isNew).map((item) => ({ ...item, longer: undefined }));
    return inject(recipient, 'start', items, { tokens: Infinity, guidance: cause === 'new' ? guidance() : '' });
  }

  function onEvent(event: HookEvent, meaning?: Meaning): string | undefined {
    if (event.kind === 'end') dropEdits(db, event.sessionId);
    const recipient = recipientOf(core, event);
    if (event.kind === 'before-call' && event.use.action === 'cairn') announceCall(db, event.toolUseId, recipient);
    if (recipient === 'excluded') return undefined;
    if (event.privateTurn) notePrivateTurn(core, recipient);
    if ((event.kind === 'turn-end' || event.kind === 'end') && !event.subagent) endPrivateTurn(db, event.sessionId);
    if (isPlaced(recipient) && ['start', 'prompt', 'turn-end'].includes(event.kind)) branches.follow(recipient);
    if (event.kind === 'start') return onStart(recipient, event.cause);
    if (!isPlaced(recipient) || event.kind === 'turn-end' || event.kind === 'end') return undefined;
    return [onArrival(recipient), onWork(event, recipient, meaning)].filter(Boolean).join('\n') || undefined;
  }

  /** A conversation that started above its repository is given that one's start when it gets there. */
  function onArrival(recipient: PlacedRecipient): string | undefined {
    const key = `project ${recipient.projectId}`;
    if (!below(recipient.startFolder, recipient.root) || givenAt(db, recipient, key) !== undefined) return undefined;
    noteGiven(core, contextOf(core, recipient), [key]);
    return onStart(recipient, recipient.agentId ? 'subagent' : 'resume');
  }

  function onWork(event: HookEvent, recipient: PlacedRecipient, meaning?: Meaning): string | undefined {
    const scene = sceneOf(recipient);
    switch (event.kind) {
      case 'prompt':
        return event.byMachine
          ? undefined
          : inject(recipient, 'prompt', () => promptItems(scene, recipient.projectId, event.text, meaning));
      case 'before-call': {
        const [file] = filesOf(event.use);
        return file && inject(recipient, 'file', () => fileItems(scene, recipient, file));
      }
      case 'after-call': {
        const { use, result } = event;
        if (!result.isError && !recipient.offRecord) for (const file of filesOf(use)) noteEdit(core, recipient, file);
        if (use.action !== 'command') return undefined;
        return inject(recipient, 'error', () => errorItems(scene, recipient.projectId, event));
      }
      default:
        return undefined;
    }
  }

  async function meaningOf(event: HookEvent): Promise<Meaning | undefined> {
    if (!core.settings.recall.onPrompt) return undefined;
    const embed = (text: string): Promise<Meaning | undefined> =>
      search.meaningOf(text).catch((error: unknown) => {
        core.log.bug(error);
        return undefined;
      });
    // A prompt follows each of these, and the model should be loaded by then.
    if (event.kind === 'start' || event.kind === 'turn-end') void embed('');
    if (event.kind !== 'prompt' || event.byMachine || search.semanticState().state !== 'ready') return undefined;
    const late = Promise.withResolvers<undefined>();
    const cancel = core.clock.after(MEANING.deadline, () => late.resolve(undefined));
    return Promise.race([embed(gistOf(event.text)), late.promise]).finally(cancel);
  }

  /** The start of a conversation, or what a prompt and a file would each bring. Nothing is recorded. */
  async function preview(query: Parsed<'recall.preview'>): Promise<Injection> {
    const { prompt, file } = query;
    const recipient = imaginedRecipient(core, query);
    if (!recipient) return asInjection(core, []);
    const scene = { core, search, projectId: recipient.projectId, root: recipient.root };
    if (prompt === undefined && file === undefined)
      return asInjection(core, core.settings.recall.atStart ? [renderStart(scene)] : []);
    if (!isPlaced(recipient)) return asInjection(core, []);
    await search.catchUp();
    const meaning = prompt ? await search.meaningOf(gistOf(prompt)) : undefined;
    return asInjection(core, [
      prompt ? renderMoment('prompt', () => promptItems(scene, recipient.projectId, prompt, meaning)) : undefined,
      file ? renderMoment('file', () => fileItems(scene, recipient, file, prompt)) : undefined,
    ]);
  }

  return {
    onEvent,
    meaningOf,
    handlers: { 'recall.preview': preview, 'recall.receipts': ({ sessionId }) => receiptsOf(db, sessionId) },
    close: () => branches.close(),
  };
}
