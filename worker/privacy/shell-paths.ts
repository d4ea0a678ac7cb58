// The paths that a command may name. It follows `cd`, variables and globs as far as their text tells, and errs towards too many.
import { unescape } from 'node:querystring';
import { posix, win32 } from 'node:path';
import picomatch from 'picomatch';
import { entriesIfAny, statIfAny } from '../core/files.ts';
import { expandHome, type Paths } from '../core/paths.ts';

/** Longer than any path that a system takes. */
const LONGEST_PATH = 4096;

/** A word without a separator counts only if it exists, and so does a glob's match. So many are looked up. */
const LOOK_UPS = 200;
const LISTINGS = 20;

/** A subshell or `cd -` goes back unseen, so a word is tried in the first folder and in so many of the latest. */
const LATEST_FOLDERS = 3;

/** A shell's word: quoted parts, escapes, braces and plain characters, in any mix. */
const WORD = /(?:"[^"\n]{0,4096}"|'[^'\n]{0,4096}'|\\ |\{[\w.,-]{1,200}\}|[^\s"'`;&|<>()=,]){1,4096}/g;
const ENTERS_FOLDER = /^(?:cd|pushd|-C|--cwd|--prefix|--directory|Set-Location)$/;
const BARE_CD = /\bcd(?= {0,9}(?:[;&\n)]|$))/g;
const GLOB = /^(.*?\/)([^/*?{[]*[*?{[][^/]*)(.*)$/;

export function resolved(path: string, from: string, paths: Paths): string {
  const plain = path
    .slice(0, LONGEST_PATH)
    .replace(/^file:\/\/(?:\/(?=[a-z]:))?(.*)/i, (_, rest: string) => unescape(rest))
    .replace(/^(?:\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)/i, '~');
  const syntax = /^[a-z]:[\\/]/i.test(from) ? win32 : posix;
  return syntax.resolve(syntax.sep, from, expandHome(plain, paths)).slice(0, LONGEST_PATH);
}

/** Reads the texts of one call. */
export class ShellPaths {
  readonly named = new Set<string>();
  /** The folders that it went into. */
  readonly entered: string[] = [];
  readonly #cwd: string;
  readonly #paths: Paths;
  readonly #variables = new Map<string, string>();
  #lookUps = LOOK_UPS;
  #listings = LISTINGS;

  constructor(cwd: string, paths: Paths) {
    this.#cwd = cwd;
    this.#paths = paths;
  }

  enter(folder: string): void {
    this.entered.push(resolved(folder, this.#folder, this.#paths));
  }

  read(text: string): void {
    // A tool's argument is a path as a whole, spaces and all.
    if ((win32.isAbsolute(text) || text.startsWith('file://')) && !text.includes('\n')) this.#take(text);
    const script = text.replace(/\$\(pwd\)|`pwd`/g, '${PWD}').replace(BARE_CD, 'cd ~');
    let previous = '';
    for (const { 0: quoted, index } of script.matchAll(WORD)) {
      const word = this.#expanded(quoted.replace(/["']|\\(?= )/g, ''));
      if (ENTERS_FOLDER.test(previous) && word.startsWith('-') && word !== '-') continue;
      if (ENTERS_FOLDER.test(previous)) this.enter(word);
      if (script[index - 1] === '=') this.#variables.set(previous, word.slice(0, LONGEST_PATH));
      for (const part of partsOf(word)) this.#take(part);
      // A script in quotes has paths of its own.
      if (/^(?:"[^"]*"|'[^']*')$/.test(quoted) && /[\s(=]/.test(quoted)) this.read(quoted.slice(1, -1));
      previous = word;
    }
  }

  get #folder(): string {
    return this.entered.at(-1) ?? this.#cwd;
  }

  /** Only a variable at the start can be a folder. */
  #expanded(word: string): string {
    return word.replace(/^\$\{?(\w+)\}?/, (whole, name: string) =>
      name === 'PWD' ? this.#folder : (this.#variables.get(name) ?? whole),
    );
  }

  #take(word: string): void {
    for (const folder of new Set([this.#cwd, ...this.entered.slice(-LATEST_FOLDERS)])) {
      const path = resolved(word, folder, this.#paths);
      if (/[\\/]/.test(word) || this.#exists(path)) this.named.add(path);
      if (/[*?{[]/.test(word)) this.#takeMatches(path.replaceAll('\\', '/'));
    }
  }

  #takeMatches(path: string): void {
    const [, folder, glob, rest] = GLOB.exec(path) ?? [];
    if (!folder || !glob || glob.length > 255 || this.#listings-- <= 0) return;
    const matches = picomatch(glob, { noextglob: true, nonegate: true });
    for (const name of entriesIfAny(folder)
      .filter((one) => matches(one))
      .slice(0, LOOK_UPS)) {
      this.named.add(`${folder}${name}${rest}`);
      if (statIfAny(folder + name)?.isDirectory()) this.#takeMatches(`${folder}${name}${rest}`);
    }
  }

  #exists(path: string): boolean {
    return this.#lookUps-- > 0 && statIfAny(path) !== undefined;
  }
}

/** A path may be glued to a flag or an `@`, or be one of a list, as in a search path or a container's volume, or end a sentence. */
function partsOf(word: string): string[] {
  if (word.includes('://')) return word.startsWith('file://') ? [word] : [];
  const inProse = word.replace(/(?<=[\\/][^\\/]{0,255}\w)[.!?]$/, '');
  return [...new Set([word, inProse, ...word.replace(/^(?:@|-[A-Za-z](?=[./~]))/, '').split(/(?<!^[A-Za-z]):/, 20)])];
}
