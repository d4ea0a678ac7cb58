import { mayRepeat } from '../conversations/call-keys.ts';
import type { Db } from '../db/db.ts';
import type { Origin } from '../conversations/origin.ts';
import { getProject, type ProjectIdentity } from '../projects/projects.ts';
import { splitFrontMatter } from '../text/markdown.ts';
import { keyOf } from '../text/text.ts';

// A mark is a key without text. It keeps something out from now on, by every route, and erases nothing.

export function addMark(db: Db, key: string): void {
  db.sql('INSERT OR IGNORE INTO forgotten_keys VALUES (?)').run(key);
}

export function isMarked(db: Db, key: string): boolean {
  return Boolean(db.value('SELECT 1 FROM forgotten_keys WHERE key = ?', key));
}

/** The keys by which an event may have been marked. */
export function keysOf({ sessionId, line, promptId, agentId }: Origin): (string | undefined)[] {
  const turn = line?.turn ?? promptId;
  return [line?.id, turn && `turn ${turn}`, agentId && `agent ${agentId}`, `session ${sessionId}`];
}

/** Keeps out a whole conversation, whatever it goes on to hold. */
export function keepSessionOut(db: Db, sessionId: string): void {
  addMark(db, `session ${sessionId}`);
}

/** An agent titles a conversation from all of it. So once any part is kept out or forgotten, its later titles are too. */
export function keepTitlesOut(db: Db, sessionId: string): void {
  addMark(db, keyOfTitles(sessionId));
}

export function keyOfTitles(sessionId: string): string {
  return `title ${keyOf(sessionId)}`;
}

/** A transcript gives a call's result apart from its input, which alone says what the call touched. */
export function keyOfCall({ sessionId, promptId, line }: Origin, toolUseId: string): string {
  return `call ${promptId || (mayRepeat(toolUseId) && line?.turn) || sessionId} ${toolUseId}`;
}

export function keepLineOut(db: Db, { line }: Origin): void {
  if (line) addMark(db, line.id);
}

/** Keeps out the rest of an event's turn, its subagents, and every fork's copy of them. */
export function keepTurnOut(db: Db, { line, promptId, agentId }: Pick<Origin, 'line' | 'promptId' | 'agentId'>): void {
  const opener = line && (line.turn ?? line.id);
  for (const key of [line && !line.turn && line.id, opener && `turn ${opener}`, promptId && `turn ${promptId}`])
    if (key) addMark(db, key);
  keepAgentOut(db, agentId);
}

/** A subagent of a private turn may run on in the background, and its hooks then name whichever turn is current. */
export function keepAgentOut(db: Db, agentId: string | undefined): void {
  if (agentId) addMark(db, `agent ${agentId}`);
}

/** With fewer letters, another section may well say the same by chance. */
const SHORTEST_WORDING = 30;

/** A section of a note is known by its text, whichever file it is in, and by its words under any heading and in any layout. */
export function keysOfNote(chunkKey: string, chunk: string): string[] {
  const { body } = splitFrontMatter(chunk);
  const words = body.replace(/^#{1,6} .*|[^\p{L}\p{N}]/gmu, '').toLowerCase();
  return [`note ${chunkKey}`, ...(words.length >= SHORTEST_WORDING ? [`note words ${keyOf(words)}`] : [])];
}

/** Marks what must stay out of a message that is a section of a note. Call it while the text is still there. */
export function keepNoteOut(db: Db, messageId: number): void {
  const note = db
    .sql<{ key: string; body: string | null }>(
      "SELECT tool_use_id AS key, body FROM pending_messages LEFT JOIN payloads ON message_id = id WHERE id = ? AND kind = 'note'",
    )
    .get(messageId);
  if (note) for (const key of keysOfNote(note.key, note.body ?? '')) addMark(db, key);
}

/** Marks what must stay out once a job's rows are gone. */
export function keepJobOut(db: Db, jobId: number): void {
  const messages = db.sql<{ id: number; kind: string; line: string | null }>(
    'SELECT id, kind, line_id AS line FROM pending_messages WHERE job_id = ?',
  );
  for (const { id, kind, line } of messages.all(jobId)) {
    if (line) addMark(db, line);
    if (kind === 'note') keepNoteOut(db, id);
  }
}

/** The same for a turn, which may still be running. */
export function keepStoredTurnOut(db: Db, turnId: number): void {
  const turn = db.row<{ promptId: string | null; id: string | null }>(
    'SELECT prompt_id AS promptId, line_id AS id FROM turns WHERE id = ?',
    turnId,
  );
  keepTurnOut(db, { promptId: turn.promptId ?? undefined, line: turn.id ? { id: turn.id } : undefined });
}

/** Keeps out all work that was done in a project until now, also what Cairn has never seen. */
export function markProjectForgotten(db: Db, projectId: number, until: number): void {
  const { name, path, remote } = getProject(db, projectId) ?? {};
  const folders = db.values<string>('SELECT path FROM project_folders WHERE project_id = ?', projectId);
  for (const one of [{ name }, { path, remote }, ...folders.map((folder) => ({ path: folder }))])
    for (const key of keysOfProject(one)) markForgottenUntil(db, key, until);
}

/** Hashes, since a path is text. A name counts only for a project of which nothing else is known. */
export function keysOfProject({ name, path, remote }: Partial<ProjectIdentity>): string[] {
  return [path ?? name, remote].flatMap((text) => (text ? `project ${keyOf(text)}` : []));
}

/** `sessionId` may be a project's key. */
export function markForgottenUntil(db: Db, sessionId: string, until: number): void {
  db.sql(
    'INSERT INTO forgotten_conversations VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)',
  ).run(sessionId, until);
}

/** The time up to which a conversation was forgotten; -1 if it never was. */
export function forgottenUntil(db: Db, sessionId: string): number {
  return db.value<number>('SELECT until FROM forgotten_conversations WHERE session_id = ?', sessionId) ?? -1;
}

/** Whether this conversation or this project was forgotten up to that time. */
export function wasForgotten(
  db: Db,
  { sessionId, project = {} }: { sessionId?: string | null; project?: Partial<ProjectIdentity> },
  at: number,
): boolean {
  // Most stores have forgotten nothing, and each event would else hash its project's names.
  if (!db.value('SELECT 1 FROM forgotten_conversations')) return false;
  return [sessionId, ...keysOfProject(project)].some((key) => key && at <= forgottenUntil(db, key));
}

export function hasForgottenProjects(db: Db): boolean {
  return Boolean(db.value("SELECT 1 FROM forgotten_conversations WHERE session_id GLOB 'project *'"));
}
