import type { HookPayload } from '../contract/hook.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { wasCapturePaused } from '../ingest/capture-pause.ts';
import { admit, findConversation } from '../ingest/conversations.ts';
import { latestTurn } from '../ingest/turns.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { findProject, locate } from '../projects/projects.ts';

/** A project, and the working tree that its files are compared with. */
export interface Workplace {
  projectId: number;
  root: string;
}

/** The agent that something is recalled for. Each subagent is one of its own, as it has its own context. */
export interface Reader {
  sessionId: string;
  /** Empty for the main agent. */
  agentId: string;
  cwd: string;
  startFolder: string;
  /** Undefined until something of the project has been stored. */
  projectId: number | undefined;
  root: string;
  /** In a private turn or during Pause capture, recall works but leaves no trace on disk. */
  offRecord: boolean;
}

export type PlacedReader = Reader & Workplace;

/** Calls to Cairn's own tools that may be under way at once. */
const ANNOUNCED_CALLS = 500;

export function readerOf(core: Core, payload: HookPayload, folder: string | undefined): Reader | 'excluded' {
  const { db } = core;
  const { session_id: sessionId, cwd } = payload;
  const known = findConversation(db, sessionId);
  const startFolder = known?.folder ?? folder ?? cwd;
  const place = known ?? locate(startFolder);
  if (isExcluded(core, place, startFolder, cwd)) return 'excluded';
  return {
    sessionId,
    agentId: payload.agent_id ?? '',
    cwd,
    startFolder,
    projectId: 'projectId' in place ? place.projectId : findProject(db, place),
    root: place.root,
    offRecord: wasCapturePaused(db, core.clock.now()) || Boolean(latestTurn(db, sessionId)?.private),
  };
}

export function isPlaced(reader: Reader): reader is PlacedReader {
  return reader.projectId !== undefined;
}

/** The reader's project, once its conversation is stored; undefined if nothing of it may be. */
export function putOnRecord(core: Core, reader: Reader): number | undefined {
  if (reader.offRecord) return undefined;
  const conversation = admit(core, reader, core.clock.now());
  return typeof conversation === 'string' ? undefined : conversation.projectId;
}

/** An MCP request names only its tool call. The hook that runs just before it says whose call that is. */
export function announceCall(db: Db, toolUseId: string, caller: Reader | 'excluded'): void {
  const id = db.insert(
    'INSERT OR REPLACE INTO announced_calls (tool_use_id, caller) VALUES (?, ?)',
    toolUseId,
    JSON.stringify(caller),
  );
  db.sql('DELETE FROM announced_calls WHERE id <= ?').run(id - ANNOUNCED_CALLS);
}

export function callerOf(db: Db, toolUseId: string): Reader | 'excluded' | undefined {
  const caller = db.value<string>('SELECT caller FROM announced_calls WHERE tool_use_id = ?', toolUseId);
  return caller === undefined ? undefined : (JSON.parse(caller) as Reader | 'excluded');
}
