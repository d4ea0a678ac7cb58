import { posix, win32 } from 'node:path';
import { statIfAny } from '../core/files.ts';
import { expandHome, type Paths } from '../core/paths.ts';
import { field } from '../text/json.ts';
import { filesOf, type ToolUse } from '../tool-calls/call.ts';

/** Longer than any path that a system takes. */
const LONGEST_PATH = 4096;

/** A word without a separator counts only if it exists, and so many of them are looked up. */
const BARE_WORDS = 200;

/** A shell's word: quoted parts, escapes and plain characters, in any mix. */
const WORD = /(?:"[^"\n]{0,4096}"|'[^'\n]{0,4096}'|\\ |[^\s"'`;&|<>()=,]){1,4096}/g;
const ENTERS_FOLDER = /^(?:cd|pushd|-C|--cwd|--prefix|--directory|Set-Location)$/;

/** Whatever a call's input may name as a file or folder, made absolute. It errs towards too many. */
export function pathsTouchedBy(use: ToolUse, cwd: string, paths: Paths): string[] {
  const { action, input } = use;
  const start = resolved(field(input, 'cwd', 'workdir', 'dir_path', 'path') || '.', cwd, paths);
  const files = [...filesOf(use), ...(field(input, 'patch').match(/(?<=^\*\*\* Move to: ).+/gm) ?? [])];
  // What an edit writes is the text of its own file.
  const texts = action === 'edit' ? [] : stringsIn(input);
  return [...new Set([start, ...files.map((file) => resolved(file, cwd, paths)), ...pathsIn(texts, cwd, paths)])];
}

/** The paths with which lines of output begin, as those of a recursive search or listing do. */
export function pathsListedIn(output: unknown, cwd: string, paths: Paths): string[] {
  const listed = stringsIn(output).flatMap((text) => text.match(/^(?:[a-z]:)?[^\n:"'<>|]{0,400}[\\/]/gim) ?? []);
  // Indented text, comments and prose hold slashes too.
  const folders = new Set(listed.filter((folder) => /^(?:[a-z]:\\|\/[^\s/*]|[\w.~-]+[\\/])/i.test(folder)));
  return Array.from(folders, (folder) => resolved(folder, cwd, paths));
}

function* pathsIn(texts: string[], cwd: string, paths: Paths): Generator<string> {
  let lookUps = BARE_WORDS;
  for (const text of texts) {
    // A tool's argument is a path as a whole, spaces and all.
    if (win32.isAbsolute(text) && !text.includes('\n')) yield resolved(text, cwd, paths);
    let [folder, previous] = [cwd, ''];
    for (const [quoted] of text.matchAll(WORD)) {
      const word = quoted.replace(/["']|\\(?= )/g, '');
      const path = resolved(word, folder, paths);
      if (ENTERS_FOLDER.test(previous)) yield (folder = path);
      else if (/[\\/]/.test(word) ? !word.includes('://') : lookUps-- > 0 && statIfAny(path)) yield path;
      // A script in quotes has paths of its own.
      if (/^(?:"[^"]*"|'[^']*')$/.test(quoted) && /\s/.test(word)) yield* pathsIn([quoted.slice(1, -1)], folder, paths);
      previous = word;
    }
  }
}

function resolved(path: string, from: string, paths: Paths): string {
  const plain = path.slice(0, LONGEST_PATH).replace(/^(?:\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)/i, '~');
  const syntax = /^[a-z]:[\\/]/i.test(from) ? win32 : posix;
  return syntax.resolve(syntax.sep, from, expandHome(plain, paths)).slice(0, LONGEST_PATH);
}

function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth - 1));
}
