// Reading a history needs no store: it gives steps, which are plain data and can come from another thread.
import type { Origin } from '../../conversations/origin.ts';
import { takeBack, takeBackBetween, turnHungOn } from '../../conversations/rewinds.ts';
import { placeOfLine } from '../../conversations/titles.ts';
import { latestTurn, turnOfLine, turnOfPrompt } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import { ingestObservations, type Observation } from '../../ingest/observation.ts';
import { ingestPrompt, type Prompting } from '../../ingest/prompt.ts';
import { ingestSummary } from '../../ingest/summary.ts';
import { ingestTitle } from '../../ingest/title.ts';
import { ingestUnreadable } from '../../ingest/unreadable.ts';
import { sealBatches } from '../../jobs/batches.ts';
import { excludesAnything } from '../../privacy/exclusion.ts';
import { keepAgentOut, keepTitlesOut } from '../../privacy/marks.ts';
import type { Context } from './context.ts';
import type { LineFormat } from './line-format.ts';
import type { Naming } from './titles.ts';

/** Half a call, or both halves, as a line gives it. */
export type CallLine = Pick<Observation, 'toolUseId' | 'use' | 'result' | 'cleaned'> & { id: string; at: number };

export type Deed =
  | { kind: 'prompt'; id: string; opens: boolean; at: number; prompting: Prompting }
  | { kind: 'calls'; lines: CallLine[] }
  | { kind: 'end'; id: string; at: number; text: string; branch?: string }
  | { kind: 'unreadable'; id: string; reason: string }
  /** With `upTo`, of whichever conversation has that line. */
  | { kind: 'title'; naming: Naming; upTo?: string }
  | { kind: 'keep-titles-out' | 'delegate' | 'start-subagent' | 'hand-back' | 'seal' }
  | { kind: 'proposal'; id: string }
  | { kind: 'take-back'; count: number }
  | { kind: 'take-back-from' | 'take-back-at'; line: string };

/** One thing to store, with the context as it was then. */
export type Step = Deed & { context: Context };

/** The settings that steps were made under. They must not be stored under any others. */
export interface Cleaning {
  redactSecrets: boolean;
  /** The gate will look through each call, as it was given, for excluded paths. */
  forGate: boolean;
}

export function cleaningOf(core: Core): Cleaning {
  return { redactSecrets: core.settings.redactSecrets, forGate: excludesAnything(core) };
}

export function isCurrent(core: Core, { redactSecrets, forGate }: Cleaning): boolean {
  return core.settings.redactSecrets === redactSecrets && excludesAnything(core) === forGate;
}

const UNKNOWN_FOLDER = 'Unknown project';

interface Source {
  importId?: number;
  path?: string;
  format?: Pick<LineFormat, 'switchedOffSince' | 'mayHaveBeenOff'>;
}

/** Hands the steps of one file to the ingest functions. */
export class StepWriter {
  readonly #core: Core;
  readonly #source: Source;
  /** By start folder, so that the settings are read once in a pass. */
  readonly #switchedOff = new Map<string, number | undefined>();
  /** In a subagent's file, the turn that asked for it, which only the store can tell. */
  #delegatingTurn: string | undefined;

  constructor(core: Core, source: Source) {
    this.#core = core;
    this.#source = source;
  }

  /** A reader's context, with what the store has added to it. */
  completed(context: Context): Context {
    return context.turn || !this.#delegatingTurn ? context : { ...context, turn: this.#delegatingTurn };
  }

  /** Call it inside a transaction. */
  write(step: Step): void {
    const core = this.#core;
    const { db } = core;
    const context = this.completed(step.context);
    const { sessionId, turn } = context;
    switch (step.kind) {
      case 'prompt': {
        const { id, opens, prompting, at } = step;
        const mayHaveBeenOff = opens && this.#source.format?.mayHaveBeenOff?.(core, context, this.#source.path);
        const line = opens ? { id } : { id, turn };
        ingestPrompt(core, { ...this.#origin(context), ...prompting, mayHaveBeenOff, at, line });
        return this.#noticeCopy(id, sessionId);
      }
      case 'proposal':
        return this.#noticeCopy(step.id, sessionId);
      case 'calls': {
        const origin = this.#origin(context);
        return ingestObservations(
          core,
          step.lines.map((call) => ({ ...origin, ...call, line: { id: call.id, turn } })),
        );
      }
      case 'end': {
        const { id, at, text, branch } = step;
        return void ingestSummary(core, {
          ...this.#origin(context),
          line: { id, turn },
          subagent: false,
          branch,
          at,
          text,
          isClean: true,
        });
      }
      case 'unreadable':
        return void ingestUnreadable(core, {
          ...this.#origin(context),
          line: { id: step.id, turn },
          reason: step.reason,
        });
      case 'title': {
        const place = step.upTo === undefined ? context : placeOfLine(db, step.upTo);
        return place && ingestTitle(core, place.sessionId, { ...step.naming, at: place.at });
      }
      case 'keep-titles-out':
        return keepTitlesOut(db, sessionId);
      case 'delegate':
        this.#delegatingTurn = this.#turnThatDelegated(context);
        return;
      case 'start-subagent': {
        const asking = turnOfLine(db, turn);
        return asking?.private && !asking.held ? keepAgentOut(db, context.agentId) : undefined;
      }
      case 'hand-back':
        return this.#sealEndedTurns(sessionId);
      case 'seal':
        return sealBatches(core, sessionId);
      case 'take-back': {
        const last = turnOfLine(db, turn);
        return last && takeBack(db, last.id, step.count);
      }
      case 'take-back-from': {
        const [first, last] = [turnOfLine(db, step.line), turnOfLine(db, turn)];
        return first && last && takeBackBetween(db, first.id, last.id);
      }
      case 'take-back-at': {
        const [first, last] = [turnHungOn(db, sessionId, step.line), latestTurn(db, sessionId, context.at)];
        return first && last ? takeBackBetween(db, first, last.id) : undefined;
      }
    }
  }

  /** A title must not be made of a fork's copy of a prompt, which is or will be forgotten in the original. */
  #noticeCopy(lineId: string, sessionId: string): void {
    const { db } = this.#core;
    if ((turnOfLine(db, lineId)?.sessionId ?? sessionId) !== sessionId) keepTitlesOut(db, sessionId);
  }

  #turnThatDelegated(context: Context): string | undefined {
    const { db } = this.#core;
    const { sessionId, promptId, at } = context;
    // A fork that was read before its original holds the private turn under its own session id.
    // A turn whose prompt was lost has no id, and is known by its time.
    const inLostTurn = latestTurn(db, sessionId, at)?.private && !turnOfPrompt(db, context);
    const turn =
      promptId && !inLostTurn
        ? db.value<string | null>('SELECT line_id FROM turns WHERE prompt_id = ? AND private', promptId)
        : db.value<string | null>(
            'SELECT line_id FROM turns WHERE session_id = ? AND started_at <= ? ORDER BY started_at DESC, id DESC LIMIT 1',
            sessionId,
            at,
          );
    return turn ?? undefined;
  }

  #sealEndedTurns(sessionId: string): void {
    const endedTurns = this.#core.db.values<number>(
      'SELECT turn_id FROM jobs JOIN turns ON turns.id = turn_id WHERE open AND jobs.session_id = ? AND ended',
      sessionId,
    );
    for (const turnId of endedTurns) sealBatches(this.#core, sessionId, turnId);
  }

  #origin(context: Context): Origin {
    const { importId, path, format } = this.#source;
    const { sessionId, agent, at, promptId, branch, remote, subagent, agentId, copied } = context;
    const { cwd = UNKNOWN_FOLDER, startFolder } = context;
    const folder = startFolder ?? cwd;
    if (!this.#switchedOff.has(folder))
      this.#switchedOff.set(folder, format?.switchedOffSince?.(this.#core, folder, path));
    const switchedOffSince = this.#switchedOff.get(folder);
    return {
      sessionId,
      agent,
      cwd,
      startFolder,
      at,
      promptId,
      branch,
      remote,
      subagent,
      agentId,
      copied,
      importId,
      switchedOffSince,
    };
  }
}
