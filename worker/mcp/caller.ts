import { win32 } from 'node:path';
import { AGENTS } from '../agents/agents.ts';
import { Refusal } from '../contract/rpc.ts';
import type { StdioClient } from '../contract/tools.ts';
import { latestTurn } from '../conversations/turns.ts';
import { HOUR } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { readLiveEndpoint } from '../core/endpoint.ts';
import { realPath } from '../core/files.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { getProject, projectCalled } from '../projects/projects.ts';
import { privateRoots } from '../recall/private-turns.ts';
import { callerOf, recipientOf, type Recipient } from '../recall/recipient.ts';

/** A conversation that has been silent for longer was given up in mid-turn. */
const SILENCE = HOUR;

/** The agent behind a tool call. Undefined for a client that has neither hooks nor a folder: it speaks for no project. */
export function identify(core: Core, meta: unknown, client: StdioClient | undefined): Recipient | undefined {
  const toolUseId = AGENTS.map((agent) => agent.hooks.callIdOf?.(meta)).find(Boolean);
  const caller = (toolUseId ? callerOf(core.db, toolUseId) : undefined) ?? (client && callerInFolder(core, client));
  if (caller === 'excluded') throw new Refusal('This project is excluded from Cairn.');
  if (!caller && !client && toolUseId && excludesAnything(core))
    throw new Refusal(
      'Some projects are excluded from Cairn, and its hook did not say which project this call is from.',
    );
  return caller && client?.off ? { ...caller, offRecord: true } : caller;
}

/**
 * A tool is called in mid-turn. So if just one conversation of the client's agent is in mid-turn in its folder, that is
 * the caller. Otherwise the client stands for a conversation of its own, and any private turn there may be its own.
 */
function callerInFolder(core: Core, { name, sessionId, project }: StdioClient): Recipient | 'excluded' | undefined {
  if (project === undefined) return undefined;
  const cwd = folderOf(core, project);
  const agent = AGENTS.find((known) => name.toLowerCase().includes(known.name))?.name ?? 'mcp';
  const own = recipientOf(core, { sessionId, agent, cwd });
  if (own === 'excluded') return own;
  // With no worker, this agent's hooks have told no one whether its turn is private.
  if (agent !== 'mcp' && !readLiveEndpoint(core.paths)) return { ...own, offRecord: true };
  const since = core.clock.now() - SILENCE;
  if (privateRoots(core.db, since).some((root) => realPath(root) === realPath(own.root)))
    return { ...own, offRecord: true };
  if (own.projectId === undefined) return own;
  const recent = core.db
    .sql<{ sessionId: string; agent: string; root: string }>(
      'SELECT session_id AS sessionId, agent, root FROM conversations WHERE project_id = ? AND last_at > ?',
    )
    .all(own.projectId, since);
  const busy = [...Map.groupBy(recent, ({ root }) => root)]
    .flatMap(([root, conversations]) => (realPath(root) === realPath(own.root) ? conversations : []))
    .map((conversation) => ({ ...conversation, turn: latestTurn(core.db, conversation.sessionId) }))
    .filter(({ turn }) => turn && !turn.ended);
  const [only, another] = busy.filter((conversation) => conversation.agent === agent);
  if (only && !another) return recipientOf(core, { sessionId: only.sessionId, agent, cwd });
  return { ...own, offRecord: own.offRecord || busy.some(({ turn }) => turn?.private) };
}

function folderOf({ db }: Core, nameOrPath: string): string {
  if (win32.isAbsolute(nameOrPath)) return nameOrPath;
  const folder = getProject(db, projectCalled(db, nameOrPath))?.path;
  if (!folder) throw new Refusal(`No folder of ${nameOrPath} is known. Give cairn mcp its path as --project.`);
  return folder;
}
