import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { Refusal } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { decode, realPath, statIfAny } from '../../core/files.ts';
import { forEachInSlices } from '../../core/slices.ts';
import { isInProject } from '../../export/share.ts';
import { readShared, SHARED_HEADER, type SharedEntry, type SharedHeader } from '../../export/shared-file.ts';
import { passOnPin, reinstate, setShared, type Shared, withdraw } from '../../memory/from-files.ts';
import { insertMemory } from '../../memory/store.ts';
import { deletionOf, memoryOfUid } from '../../memory/versions.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { ensureProject, findProject, getProject, locate, type ProjectIdentity } from '../../projects/projects.ts';
import { cleanText } from '../../text/clean.ts';
import { keyOf, oneLine } from '../../text/text.ts';
import type { Importer, ImportRun } from '../kit/importer.ts';

const MAX_MEGABYTES = 10;

export const sharedImporter: Importer = {
  format: 'shared',
  recognises: (start) => SHARED_HEADER.test(decode(start.subarray(0, 2048)).split('```', 1).join()),
  // After history, which says where a project is.
  orderOf: () => '2',
  read: importShared,
};

interface Followed extends Shared {
  id: number;
}

/** Each text of an entry is a memory of its own, so a change leaves the old one as history. */
async function importShared(given: string, { core, signal, progress }: ImportRun): Promise<void> {
  const { db, clock } = core;
  const path = realPath(resolve(given));
  const { header, entries } = readShared(textOf(path));
  const { project, projectId: known } = projectOf(core, header, path);
  if (isKeptOut(core, { project, projectId: known, folders: [path] })) throw new Refusal('Its project is excluded.');

  const clean = (text: string): string => cleanText(core.settings, text).trim();
  const source = { by: oneLine(clean(header.by ?? ''), 200) || 'a teammate', path, fileId: header.fileId ?? null };
  const entryOfId = new Map<number, string>();
  let projectId = known;
  const take = ({ id: name, day, ...written }: SharedEntry): void => {
    // The author may well import the repository that holds their own file.
    if (name && memoryOfUid(db, name)) return;
    const draft = {
      type: written.type,
      title: oneLine(clean(written.title), 500),
      narrative: clean(written.narrative),
      facts: written.facts.map(clean),
      concepts: written.concepts.map(clean),
      files: written.files.map(clean).filter(isInProject),
    };
    const entry = keyOf(name ?? `${header.project} ${draft.title}`);
    const uid = `shared-${keyOf(entry + JSON.stringify(draft))}`;
    const at = Math.min(Date.parse(`${day}T00:00`) || Infinity, clock.now());
    if (isKeptOut(core, { project, at, keys: [uid] })) return;
    let id = memoryOfUid(db, uid);
    if (id === undefined) {
      if (deletionOf(db, [uid])) return;
      projectId ??= ensureProject(db, project);
      const place = { projectId, sessionId: null, root: project.path ?? '', branch: null, at: Math.max(0, at) };
      id = insertMemory(core, { ...draft, ...place, uid, kind: 'observation', author: 'teammate' });
      progress({ memories: 1 });
    }
    setShared(db, id, { ...source, entry });
    reinstate(core, id);
    entryOfId.set(id, entry);
  };
  await forEachInSlices(db, entries, take, signal);

  const idOfEntry = new Map([...entryOfId].map(([id, entry]) => [entry, id]));
  const gone = followed(core).filter(
    (one) => (one.path === path || (one.fileId !== null && one.fileId === source.fileId)) && !entryOfId.has(one.id),
  );
  await forEachInSlices(db, gone, (one) => unfollow(core, one, idOfEntry.get(one.entry)), signal);
}

function textOf(path: string): string {
  if (statSync(path).size > MAX_MEGABYTES * 1024 * 1024)
    throw new Refusal(`It is larger than ${MAX_MEGABYTES} MB, the limit for a file of shared memories.`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Refusal('It is not UTF-8. Save it as UTF-8 text.');
  return decode(bytes);
}

/** The project with the file's remote, else the repository that the file is in, else the one of that name. */
function projectOf({ db }: Core, header: SharedHeader, path: string): { project: ProjectIdentity; projectId?: number } {
  const named = { path: null, name: oneLine(header.project, 200), remote: header.remote ?? null };
  const place = locate(dirname(path));
  const project = place.kind === 'folder' ? named : place;
  const projectId =
    db.value<number>('SELECT project_id FROM project_folders WHERE remote = ? ORDER BY id', named.remote) ??
    findProject(db, project);
  return { project: getProject(db, projectId ?? 0) ?? project, projectId };
}

function followed({ db }: Core): Followed[] {
  return db
    .sql<Followed>(
      `SELECT id, shared ->> 'by' AS by, shared ->> 'entry' AS entry, shared ->> 'path' AS path, shared ->> 'fileId' AS fileId
       FROM memories INDEXED BY memories_shared WHERE shared IS NOT NULL AND path IS NOT NULL`,
    )
    .all();
}

function unfollow(core: Core, { id, by, entry }: Followed, replacement?: number): void {
  setShared(core.db, id, { by, entry, path: null, fileId: null });
  withdraw(core, id, entry, replacement);
  if (replacement) passOnPin(core, replacement, entry, null);
}

/** The memories of the files that were read from a folder earlier, and are gone now. */
export function missingShared(core: Core, folder: string): Followed[] {
  const inside = realPath(resolve(folder)) + sep;
  return followed(core).filter(({ path }) => path?.startsWith(inside) && !statIfAny(path));
}

export async function retireMissingShared(core: Core, folder: string): Promise<void> {
  await forEachInSlices(core.db, missingShared(core, folder), (one) => unfollow(core, one));
}
