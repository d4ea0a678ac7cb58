// A path may come from another system's transcript, so these go by its shape and never by this machine's platform.
import { posix, win32, type PlatformPath } from 'node:path';

const WINDOWS = /^(?:[a-z]:[\\/]|\\\\)/i;

/** The functions of node:path that understand this path. */
export function syntaxOf(path: string): PlatformPath {
  return WINDOWS.test(path) ? win32 : posix;
}

/** One spelling for a folder. Windows programs differ in the drive letter's case, the separator and a `\\?\` prefix. */
export function spelling(folder: string): string {
  if (!WINDOWS.test(folder)) return folder.replace(/(?<=[^/])\/$/, '');
  return folder
    .replaceAll('/', '\\')
    .replace(/^\\\\\?\\(UNC\\)?/, (_prefix, share?: string) => (share ? '\\\\' : ''))
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/(?<=[^:\\])\\$/, '');
}

/** The folder and each one above it, nearest first. */
export function* upwards(folder: string): Generator<string> {
  const syntax = syntaxOf(folder);
  for (let at = folder, below; at !== below; below = at, at = syntax.dirname(at)) yield at;
}

/** A path that an agent gave while in `cwd`, made whole. On Windows, Git Bash writes `C:\code` as `/c/code`. */
export function pathFrom(cwd: string, path: string): string {
  const syntax = syntaxOf(cwd);
  return spelling(syntax.resolve(cwd, syntax === win32 ? path.replace(/^\/([a-z])\//i, '$1:/') : path));
}

/** The part of `path` below `folder`, with forward slashes. Undefined if it is not below it. */
export function below(folder: string, path: string): string | undefined {
  const windows = WINDOWS.test(folder);
  const [prefix = '', whole = ''] = [folder, windows && /^[\\/]/.test(path) ? pathFrom(folder, path) : path].map(
    (one) => spelling(one).replaceAll('\\', '/'),
  );
  const start = whole.slice(0, prefix.length + 1);
  const inside = windows ? start.toLowerCase() === `${prefix.toLowerCase()}/` : start === `${prefix}/`;
  return folder && inside ? whole.slice(start.length) : undefined;
}

/** Takes the folder off the front of each path in a text, however that is spelt. */
export function withoutRoot(text: string, root: string): string {
  if (!WINDOWS.test(root)) return root.length > 1 ? text.replaceAll(`${root}/`, '') : text;
  const pattern = `${spelling(root)}\\`
    .replace(/[$()*+.?[\]^{|}]|\\+/g, (special) => (special.startsWith('\\') ? '[\\\\/]+' : `\\${special}`))
    .replace(/^([A-Z]):/, '(?:$1:|/$1)');
  return text.replace(new RegExp(pattern, 'gi'), '');
}
