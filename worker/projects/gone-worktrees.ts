// History often comes from worktrees that were removed long ago. A name alone is weak evidence, since `shop-admin` may
// be a repository of its own, so outside the usual layouts the conversation's branch has to agree.
import { entriesIfAny } from '../core/files.ts';
import { checkoutAt, findCheckout, knowsBranch } from './git.ts';
import { syntaxOf } from './paths.ts';

export interface GoneWorktree {
  root: string;
  /** The folder of the repository that it belonged to, which may be gone too. */
  repository: string;
}

/** The folders of the stored projects that have any of these names. */
type PathsOfProjects = (names: string[]) => string[];

/** `shop/.claude/worktrees/x`, `shop/.worktrees/x`, `shop.worktrees/x` and `shop-worktrees/x`. */
const LAYOUT = /^(.*?[^\\/])(?:[\\/]\.claude[\\/]|[\\/]\.|[.-])worktrees[\\/][^\\/]+/;

/** Branches that many repositories have. */
const COMMON = /^(?:HEAD|main|master|trunk|dev|develop|development|staging|production|release|next|test|gh-pages)$/;

export function goneWorktree(
  folder: string,
  branch: string | undefined,
  pathsOfProjects: PathsOfProjects,
): GoneWorktree | undefined {
  const [root, repository] = LAYOUT.exec(folder) ?? [];
  if (root && repository && !isHidden(repository)) return { root, repository };
  if (!branch || COMMON.test(branch) || findCheckout(folder)) return undefined;
  const found = repositoryWith(folder, branch, pathsOfProjects) ?? repositoryNamedIn(folder, branch);
  return found ? { root: folder, repository: found } : undefined;
}

/** The one repository here that knows the branch, and after which, or whose branch, the folder is named. */
function repositoryWith(folder: string, branch: string, pathsOfProjects: PathsOfProjects): string | undefined {
  const syntax = syntaxOf(folder);
  const { dir, base } = syntax.parse(folder);
  const siblings = endingsOf(branch).includes(slug(base))
    ? entriesIfAny(dir)
    : Array.from(base.slice(0, 255).matchAll(/(?<=.)[-_.+]/g), ({ index }) => base.slice(0, index));
  // Tools keep worktrees as `…/shop/x` or `…/x/shop`.
  const namesakes = pathsOfProjects(folder.split(/[\\/]/).slice(-3));
  const [only, another] = [...new Set([...siblings.map((name) => syntax.join(dir, name)), ...namesakes])].filter(
    (candidate) => {
      const checkout = checkoutAt(candidate);
      return checkout && checkout.gitDir === checkout.commonDir && knowsBranch(checkout, branch);
    },
  );
  return another ? undefined : only;
}

/** `shop-fix-login` on `fix/login`, or on `ana/fix-login`, was a worktree of `shop`. One word of a branch is too little. */
function repositoryNamedIn(folder: string, branch: string): string | undefined {
  const [whole, last] = endingsOf(branch);
  const name = slug(syntaxOf(folder).basename(folder));
  const ending = [whole, last.includes('-') ? last : whole].find((one) => name.endsWith(`-${one}`));
  return ending && name.length > ending.length + 1
    ? folder.slice(0, -ending.length - 1).replace(/[-_.]$/, '')
    : undefined;
}

/** How a branch shows in a folder's name: whole, or its last part. */
function endingsOf(branch: string): [string, string] {
  return [slug(branch), slug(branch.slice(branch.lastIndexOf('/') + 1))];
}

function slug(name: string): string {
  return name.toLowerCase().replace(/[/_.+]/g, '-');
}

/** `~/.claude-worktrees` holds the worktrees of many repositories. */
function isHidden(folder: string): boolean {
  return syntaxOf(folder).basename(folder).startsWith('.');
}
