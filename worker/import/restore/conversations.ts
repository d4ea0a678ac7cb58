import { extendSpan, titleIfUntitled } from '../../conversations/conversations.ts';
import { takeBack } from '../../conversations/rewinds.ts';
import {
  endTurn,
  insertTurn,
  linkOpeningLine,
  makeTurnPrivate,
  turnById,
  turnOfLine,
  turnOfPrompt,
} from '../../conversations/turns.ts';
import type { RecordOf } from '../../export/records.ts';
import { admit } from '../../ingest/admission.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { findProject, getProject, insertProject, type ProjectIdentity } from '../../projects/projects.ts';
import type { RestoredProject, Restoring } from './restoring.ts';

export function restoreProject(restoring: Restoring, { id, path, name, remote }: RecordOf<'project'>): void {
  const { core } = restoring;
  const identity = { path, name, remote };
  const match = matchOf(restoring, identity);
  const excluded = isKeptOut(core, { project: identity, projectId: match });
  restoring.projects.set(id, excluded ? null : { ...identity, id: match });
}

/** The remote decides first: two machines keep one repository in different folders, and different ones in the same. */
function matchOf({ core: { db }, ids }: Restoring, identity: ProjectIdentity): number | undefined {
  const { remote } = identity;
  const id =
    db.value<number>('SELECT id FROM projects WHERE remote = @remote ORDER BY path IS @path DESC, id', identity) ??
    findProject(db, identity);
  if (id === undefined || id > ids.projects.last) return undefined;
  return remote === null || (getProject(db, id)?.remote ?? remote) === remote ? id : undefined;
}

/** This store's id for a project of the export. It gets a row only now, so that one that was forgotten never does. */
export function projectIdOf({ core, ids }: Restoring, exported: number, project: RestoredProject): number {
  return (project.id ??= insertProject(core.db, project, ids.projects.keep(exported)));
}

export function restoreConversation(restoring: Restoring, record: RecordOf<'conversation'>): void {
  const { core, projects, conversations } = restoring;
  const { sessionId, agent, folder, root, startedAt, lastAt } = record;
  const project = projects.of(record.project);
  const admitted =
    project &&
    admit(core, { sessionId, agent, cwd: folder }, lastAt, () => ({
      project,
      root,
      projectId: () => projectIdOf(restoring, record.project, project),
    }));
  const conversation = typeof admitted === 'string' ? null : admitted;
  conversations.set(sessionId, conversation);
  if (!conversation) return;
  // The title is the first prompt, which may be in the part that was forgotten.
  if (!isKeptOut(core, { sessionId, at: startedAt }))
    titleIfUntitled(core.db, sessionId, restoring.clean(record.title));
  for (const at of [startedAt, lastAt]) extendSpan(core.db, sessionId, at);
}

export function restoreTurn(restoring: Restoring, record: RecordOf<'turn'>): void {
  const { core, conversations, turns, ids } = restoring;
  const { db } = core;
  const { sessionId, startedAt } = record;
  const conversation = conversations.of(sessionId);
  // A private turn holds no text, and its row is what keeps the rest of it out.
  if (!conversation || (!record.private && isKeptOut(core, { sessionId, at: startedAt }))) {
    turns.set(record.id, null);
    return;
  }
  const origin = {
    sessionId,
    promptId: record.promptId ?? undefined,
    branch: restoring.clean(record.branch) ?? undefined,
  };
  const startedTogether = (): number[] =>
    db.values<number>(
      `SELECT id FROM turns WHERE session_id = @sessionId AND started_at = @startedAt
       AND prompt_id IS @promptId AND (line_id IS NULL OR @line IS NULL) ORDER BY id`,
      record,
    );
  const turn =
    turnOfLine(db, record.line ?? undefined) ??
    turnOfPrompt(db, origin) ??
    turnById(db, ids.turns.take(startedTogether())) ??
    insertTurn(db, conversation, origin, startedAt, ids.turns.keep(record.id));
  if (record.line) linkOpeningLine(db, turn.id, { line: { id: record.line } });
  if (record.private) makeTurnPrivate(db, turn.id);
  if (record.ended) endTurn(db, turn.id);
  if (record.takenBack) takeBack(db, turn.id);
  // A turn that became private halfway has messages from before that, so being private there keeps nothing out.
  turns.set(
    record.id,
    !record.private && isKeptOut(core, { turn }) ? null : { ...turn, ended: turn.ended || Number(record.ended) },
  );
}
