import { win32 } from 'node:path';
import { statIfAny } from '../../core/files.ts';
import { locate, type ProjectIdentity } from '../../projects/projects.ts';

/** How often each folder was met. */
type Votes = Map<string, number>;

interface Whereabouts extends ProjectIdentity {
  /** Where the agent worked, on whichever machine that was. Empty if no path tells. */
  folder: string;
  root: string;
}

/** claude-mem knows a project only by its folder's name. This finds that folder in the absolute paths of its files. */
export class FolderFinder {
  readonly #byProject = new Map<string, Votes>();
  readonly #bySession = new Map<string, Votes>();
  readonly #isCheckout = new Map<string, boolean>();

  see(project: string, sessionId: string, file: string): void {
    const folder = this.#folderIn(file, win32.basename(project));
    if (!folder) return;
    vote(this.#byProject, project, folder);
    vote(this.#bySession, `${project}\n${sessionId}`, folder);
  }

  /**
   * A conversation's own files tell two repositories with one name apart. A folder that this machine lacks gives no
   * path, so the project is adopted by name wherever it turns up.
   */
  place(project: string, sessionId: string): Whereabouts {
    const own = winner(this.#bySession.get(`${project}\n${sessionId}`));
    const common = winner(this.#byProject.get(project));
    const here = [own, common].find((folder) => folder && statIfAny(folder)?.isDirectory());
    if (here) return { ...locate(here), folder: here };
    const folder = own ?? common ?? '';
    return { path: null, name: project || 'claude-mem', remote: null, folder, root: folder };
  }

  /** The name may come twice, as in api/src/api/. A checkout decides, else the outermost. */
  #folderIn(file: string, name: string): string | undefined {
    if (!name || file.length > 4096 || !win32.isAbsolute(file)) return undefined;
    const folders = [...file.matchAll(/[^\\/]+(?=[\\/])/g)]
      .filter(([segment]) => segment === name)
      .map(({ index }) => file.slice(0, index + name.length));
    return (folders.length > 1 ? folders.find((folder) => this.#hasGit(folder)) : undefined) ?? folders[0];
  }

  #hasGit(folder: string): boolean {
    const has = this.#isCheckout.get(folder) ?? statIfAny(`${folder}/.git`) !== undefined;
    this.#isCheckout.set(folder, has);
    return has;
  }
}

function vote(all: Map<string, Votes>, key: string, folder: string): void {
  const votes: Votes = all.get(key) ?? new Map();
  all.set(key, votes.set(folder, (votes.get(folder) ?? 0) + 1));
}

function winner(votes: Votes | undefined): string | undefined {
  return votes && [...votes].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}
