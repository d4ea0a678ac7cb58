import { findConversation, insertConversation } from '../ingest/conversations.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { findProject, getProject, type ProjectIdentity } from '../projects/projects.ts';
import type { RecordOf } from './records.ts';
import { forgottenUntil } from './restore-marks.ts';
import type { Restoring } from './restoring.ts';

export function restoreProject(restoring: Restoring, { id, path, name, remote }: RecordOf<'project'>): void {
  const { core } = restoring;
  const identity = { path, name, remote };
  const match = matchOf(restoring, identity);
  const here = match === undefined ? undefined : getProject(core.db, match);
  const excluded = isExcluded(core, identity) || (here && isExcluded(core, here));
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

/** This store's id for a project of the export, or null if it is excluded. One that was forgotten never gets a row. */
export function projectIdOf(restoring: Restoring, exported: number): number | null {
  const project = restoring.projects.of(exported);
  if (!project) return null;
  project.id ??= restoring.core.db.insert(
    `INSERT INTO projects (id, path, name, remote)
     VALUES (@id, iif(EXISTS (SELECT 1 FROM projects WHERE path = @path), NULL, @path), @name, @remote)`,
    { ...project, id: restoring.ids.projects.keep(exported) },
  );
  return project.id;
}

export function restoreConversation(restoring: Restoring, record: RecordOf<'conversation'>): void {
  const { core, projects, conversations } = restoring;
  const { db } = core;
  const { sessionId, folder, startedAt, lastAt } = record;
  const project = projects.of(record.project);
  const known = findConversation(db, sessionId);
  const until = forgottenUntil(db, sessionId);
  const keptOut =
    !project ||
    until >= lastAt ||
    isExcluded(core, project, folder) ||
    (known && isExcluded(core, known, known.folder));
  const projectId = keptOut ? null : (known?.projectId ?? projectIdOf(restoring, record.project));
  conversations.set(sessionId, projectId === null ? null : { projectId, forgottenUntil: until });
  if (projectId === null) return;

  if (!known) {
    insertConversation(db, { ...record, projectId }, startedAt);
    // The title is the first prompt, which may be in the part that was forgotten.
    if (startedAt > until)
      db.sql('UPDATE conversations SET title = ? WHERE session_id = ?').run(restoring.clean(record.title), sessionId);
  }
  db.sql(
    'UPDATE conversations SET started_at = min(started_at, @startedAt), last_at = max(last_at, @lastAt) WHERE session_id = @sessionId',
  ).run(record);
}

export function restoreTurn(restoring: Restoring, record: RecordOf<'turn'>): void {
  const { core, conversations, turns, ids } = restoring;
  const { db } = core;
  const conversation = conversations.of(record.sessionId);
  if (!conversation || (record.startedAt <= conversation.forgottenUntil && !record.private)) {
    turns.set(record.id, null);
    return;
  }

  const values = {
    ...record,
    branch: restoring.clean(record.branch),
    private: Number(record.private),
    ended: Number(record.ended),
  };
  const id =
    db.value<number>('SELECT id FROM turns WHERE line_id = @line', values) ??
    db.value<number>('SELECT id FROM turns WHERE session_id = @sessionId AND prompt_id = @promptId', values) ??
    ids.turns.take(
      db.values<number>(
        `SELECT id FROM turns WHERE session_id = @sessionId AND started_at = @startedAt
         AND prompt_id IS @promptId AND (line_id IS NULL OR @line IS NULL) ORDER BY id`,
        values,
      ),
    ) ??
    db.insert(
      `INSERT INTO turns (id, session_id, prompt_id, line_id, branch, started_at)
       VALUES (@id, @sessionId, @promptId, @line, @branch, @startedAt)`,
      { ...values, id: ids.turns.keep(record.id) },
    );
  const stored = db.row<{ sessionId: string; projectId: number; private: number; ended: number }>(
    `UPDATE turns SET private = max(private, @private), ended = max(ended, @ended) WHERE id = @turn
     RETURNING session_id AS sessionId, private, ended,
       (SELECT project_id FROM conversations WHERE session_id = turns.session_id) AS projectId`,
    { ...values, turn: id },
  );
  // A turn that became private halfway has messages from before that, so its own mark keeps nothing out.
  turns.set(record.id, stored.private && !record.private ? null : { ...stored, id });
}
