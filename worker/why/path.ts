import { win32 } from 'node:path';
import type { Parsed } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { realPath, statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { below, pathFrom } from '../projects/paths.ts';
import { getProject, locate, projectPath } from '../projects/projects.ts';
import { listOf } from '../text/text.ts';

/** A condition on `memory_files`: the file itself, or any file in the folder. `.` is the whole project. */
export function atPath(path: string): string {
  return path === '.' ? 'project_id = @projectId' : AT_PATH;
}

const AT_PATH = `project_id = @projectId AND path BETWEEN @path AND @path || '0'
  AND (path = @path OR substr(path, length(@path) + 1, 1) = '/')`;

/** As editors and compilers name a place in a file. An agent's prompt puts an @ before it. */
const LINE = /(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$/;

/**
 * The store's name for what a person means: a path from their folder, from the project's top or the disk's, a file's
 * name before it was moved, or the end of a path if that fits only one.
 */
export function storedPath(db: Db, { projectId, path: given, cwd }: Parsed<'why'>): string {
  const typed = given.replace(LINE, '').replace(/^@(?=.)/, '');
  const home = getProject(db, projectId)?.path ?? '';
  const whole = pathFrom(cwd ?? home, typed);
  const roots = [...(cwd ? [locate(cwd).root] : []), home, locate(win32.dirname(whole) || whole).root];
  if (roots.slice(0, -1).includes(whole)) return '.';
  const inTree = roots.flatMap((root) => below(root, whole) ?? below(realPath(root), realPath(whole)) ?? []);
  const fromTop = projectPath(home, typed).replace(/\/$/, '');
  const [meant = fromTop] = inTree;
  const known = [meant, fromTop].find((path) =>
    db.value(`SELECT 1 FROM memory_files WHERE ${AT_PATH}`, { projectId, path }),
  );
  // A file that is there has no history yet, whatever a namesake has.
  if (known !== undefined || statIfAny(whole)) return known ?? meant;

  const ending = db.values<string>(
    `SELECT DISTINCT path FROM memory_files WHERE project_id = @projectId
       AND (former_path IN (@meant, @fromTop) OR substr(path, -length(@fromTop) - 1) = '/' || @fromTop) LIMIT 50`,
    { projectId, meant, fromTop },
  );
  if (ending.length > 1) throw new Refusal(`Several files are called ${typed}. Name one of them: ${listOf(ending, 8)}`);
  return ending[0] ?? meant;
}
