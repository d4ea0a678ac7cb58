import { noteSawExcluded } from '../../conversations/agent-words.ts';
import { extendSpan } from '../../conversations/conversations.ts';
import { holdTurn } from '../../conversations/held-turns.ts';
import { takeBack } from '../../conversations/rewinds.ts';
import { titleIfUntitled } from '../../conversations/titles.ts';
import {
  endTurn,
  fileTurn,
  insertTurn,
  isTurnForgotten,
  linkOpeningLine,
  makeTurnPrivate,
  turnById,
  turnOfLine,
  turnOfPrompt,
} from '../../conversations/turns.ts';
import type { RecordOf } from '../../export/records.ts';
import { admit } from '../../ingest/admission.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { keepTitlesOut } from '../../privacy/marks.ts';
import { projectOfFolder, saveFolder } from '../../projects/folders.ts';
import { findProject, insertProject, nameProject, type ProjectIdentity } from '../../projects/projects.ts';
import type { RestoredProject, Restoring } from './restoring.ts';

export function restoreProject(restoring: Restoring, record: RecordOf<'project'>): void {
  const { core } = restoring;
  const { id, path, name, remote, renamed, folders = [] } = record;
  const identity = { path, name, remote };
  const match = matchOf(restoring, identity);
  const excluded = isKeptOut(core, { project: identity, projectId: match, folders: folders.map((one) => one.path) });
  restoring.projects.set(id, excluded ? null : { ...identity, renamed, folders, id: match });
}

/** The remote decides first: two machines keep one repository in different folders, and different ones in the same. */
function matchOf({ core: { db }, ids }: Restoring, identity: ProjectIdentity): number | undefined {
  const { remote } = identity;
  const id =
    db.value<number>(
      'SELECT project_id FROM project_folders WHERE remote = @remote ORDER BY path IS @path DESC, id',
      identity,
    ) ?? findProject(db, identity);
  if (id === undefined || id > ids.projects.last) return undefined;
  const remotes = db.values<string>(
    'SELECT remote FROM project_folders WHERE project_id = ? AND remote IS NOT NULL',
    id,
  );
  return remote === null || remotes.length === 0 || remotes.includes(remote) ? id : undefined;
}

/** This store's id for a project of the export. It gets a row only now, so that one that was forgotten never does. */
export function projectIdOf({ core, ids }: Restoring, exported: number, project: RestoredProject): number {
  const { db } = core;
  if (project.id !== undefined) return project.id;
  const id = insertProject(db, project, ids.projects.keep(exported));
  if (project.renamed) nameProject(db, id, project.name);
  for (const folder of project.folders) if (projectOfFolder(db, folder) === undefined) saveFolder(db, id, folder);
  return (project.id = id);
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
  extendSpan(core.db, sessionId, [startedAt, lastAt]);
}

export function restoreTurn(restoring: Restoring, record: RecordOf<'turn'>): void {
  const { core, conversations, turns, ids } = restoring;
  const { db } = core;
  const { sessionId, startedAt } = record;
  const conversation = conversations.of(sessionId);
  const filedUnder = record.filed ? restoring.projects.of(record.filed.project) : undefined;
  // A private turn holds no text, and its row is what keeps the rest of it out.
  if (
    !conversation ||
    filedUnder === null ||
    (!record.private && isKeptOut(core, { sessionId, project: filedUnder ?? conversation, at: startedAt }))
  ) {
    if (conversation) keepTitlesOut(db, sessionId);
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
  if (record.filed && filedUnder && turn.id > ids.turns.last) {
    turn.projectId = projectIdOf(restoring, record.filed.project, filedUnder);
    fileTurn(db, turn.id, turn.filedBy, { projectId: turn.projectId, root: record.filed.root });
  }
  if (record.line) linkOpeningLine(db, turn.id, { line: { id: record.line } });
  // What this store knows of a turn settles the other's doubt.
  if (record.held && turn.id > ids.turns.last) holdTurn(db, turn.id);
  if (record.private && !record.held) makeTurnPrivate(db, turn.id);
  if (typeof record.sawExcludedAt === 'number') noteSawExcluded(db, turn.id, record.sawExcludedAt);
  if (record.ended) endTurn(db, turn.id);
  if (record.takenBack) takeBack(db, turn.id);
  // A turn that became private halfway has messages from before that, so being private there keeps nothing out.
  turns.set(
    record.id,
    isTurnForgotten(db, turn.id) || (!record.private && isKeptOut(core, { turn }))
      ? null
      : { ...turn, ended: turn.ended || Number(record.ended) },
  );
}
