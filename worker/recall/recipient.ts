import { findConversation } from '../conversations/conversations.ts';
import type { Origin } from '../conversations/origin.ts';
import { latestTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { admit } from '../ingest/admission.ts';
import { whyKeptOut } from '../privacy/gate.ts';
import type { Workplace } from '../projects/branches.ts';
import { findProject, locateWork } from '../projects/projects.ts';

/** The agent that something is recalled for. Each subagent is one of its own, as it has its own context. */
export interface Recipient {
  sessionId: string;
  agent: string;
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

export type PlacedRecipient = Recipient & Workplace;

/** Calls to Cairn's own tools that may be under way at once. */
const ANNOUNCED_CALLS = 500;

export function recipientOf(core: Core, origin: Origin): Recipient | 'excluded' {
  const { db } = core;
  const { sessionId, agent, cwd, agentId = '' } = origin;
  const known = findConversation(db, sessionId);
  const startFolder = known?.folder ?? origin.startFolder ?? cwd;
  const place = known ?? locateWork(db, startFolder, origin);
  const projectId = 'projectId' in place ? place.projectId : findProject(db, place);
  const reason = whyKeptOut(core, {
    projectId,
    run: origin,
    project: place,
    folders: [startFolder, cwd],
    turn: origin.privateTurn === undefined ? latestTurn(db, sessionId) : { private: origin.privateTurn },
    capturedAt: core.clock.now(),
  });
  if (reason === 'excluded' || reason === 'switched-off') return 'excluded';
  return { sessionId, agent, agentId, cwd, startFolder, projectId, root: place.root, offRecord: reason !== undefined };
}

export function isPlaced(recipient: Recipient): recipient is PlacedRecipient {
  return recipient.projectId !== undefined;
}

/** The recipient's project, once its conversation is stored; undefined if nothing of it may be. */
export function putOnRecord(core: Core, recipient: Recipient): number | undefined {
  if (recipient.offRecord) return undefined;
  const conversation = admit(core, recipient, core.clock.now());
  return typeof conversation === 'string' ? undefined : conversation.projectId;
}

/** An MCP request names only its tool call. The hook that runs just before it says whose call that is. */
export function announceCall(db: Db, toolUseId: string, caller: Recipient | 'excluded'): void {
  const id = db.insert(
    'INSERT OR REPLACE INTO announced_calls (tool_use_id, caller) VALUES (?, ?)',
    toolUseId,
    JSON.stringify(caller),
  );
  db.sql('DELETE FROM announced_calls WHERE id <= ?').run(id - ANNOUNCED_CALLS);
}

export function callerOf(db: Db, toolUseId: string): Recipient | 'excluded' | undefined {
  const caller = db.value<string>('SELECT caller FROM announced_calls WHERE tool_use_id = ?', toolUseId);
  return caller === undefined ? undefined : (JSON.parse(caller) as Recipient | 'excluded');
}
