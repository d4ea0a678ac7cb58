// Files that hold secrets. In them a value is a secret whatever its name, unless it is plainly a setting.
import type { Finder } from './cues.ts';
import { wordsOf } from './names.ts';
import { eachMatch, GUTTER, lineAfter, wordSet, type Span } from './span.ts';
import { isPlaceholder, LOOK, lookOf } from './values.ts';

const r = String.raw;
const FILE_NAMES = [
  r`[\w.-]{0,60}\.env(?:[.-][\w.-]{1,40})?`,
  r`\.envrc|\.dev\.vars|[._]netrc|\.pgpass|\.my\.cnf|\.pypirc|\.git-credentials|\.?htpasswd|\.s3cfg|\.vault[_-](?:token|pass[\w.]{0,10})`,
  r`[\w.-]{0,60}\.(?:key|secrets?|token|p8|ppk)|id_(?:rsa|dsa|ecdsa|ed25519)`,
  r`\.?(?:[\w-]{1,40}[._-])?(?:secrets?|credentials|passwords?)(?:\.\w{1,20})?\.(?:ya?ml|json|toml|ini|txt|properties|tfvars|csv)`,
  r`\.?(?:[\w-]{1,40}[._-])?(?:token|api[_-]?key)\.txt|\.(?:secrets?|credentials|password)`,
];
const SECRET_FILE = new RegExp(
  r`(?:^|[/\\])(?:${FILE_NAMES.join('|')})$|\.aws[/\\]credentials$|(?:/run/|\.)secrets/[\w-]+$|secrets/\w*password$|secrets/[\w-]+\.txt$`,
  'i',
);
/** A template of such a file, source code named after one, or a member such as `process.env`. */
const HOLDS_NONE =
  /[.-](?:example|sample|template|dist|schema|[cm]?[jt]sx?|py|go|rb|rs|md)$|^(?:process|import\.meta|os|c|ctx|this|self)\.\w+/i;

export function isSecretFile(path: string): boolean {
  const end = path.slice(-200);
  return SECRET_FILE.test(end) && !HOLDS_NONE.test(end);
}

/** The last words of names whose values say how a program runs, and let no one in. */
const SETTINGS =
  wordSet(`env environment mode level debug host hostname port region zone tz timezone locale lang name database db
  user username driver connection provider model version timeout path dir kind type namespace bucket domain`);
const HARMLESS =
  /^(?:[\d.]{1,5}|[\d.]{7,15}(?<=\.\d+\.\d+)|[a-z+]{2,12}:\/\/[\w.-]+(?::\d+)?(?:\/[a-z\d_-]{0,15}){0,4}|[{[|>][+-]?)$/;
const ENTRY = new RegExp(
  r`^${GUTTER}(?:# ?|- )?(?:export |set )?["']?([\w.-]{1,100})["']?[ \t]{0,40}(?:=|:(?=[ \t"]))[ \t]{0,40}`,
);
const LONE_WORD = new RegExp(r`^${GUTTER}(\S+)\s*$`);
const NETRC_LINE = /\bpassword (\S+)\s*$/;

/** The secret on one line of such a file, which starts at `at`. A line of one word counts only if `loneWords` is set. */
function secretOnLine(line: string, at: number, loneWords: boolean): Span | undefined {
  const entry = ENTRY.exec(line);
  const rest = entry ? line.slice(entry[0].length) : '';
  if (entry && !/^=?\s*$/.test(rest)) {
    const quoted = /^(["'])(.*)\1/.exec(rest)?.[2];
    const value = quoted ?? rest.split(' #', 1)[0]?.trimEnd() ?? '';
    const isSetting = SETTINGS.has(wordsOf(entry[1] ?? '').at(-1) ?? '') && lookOf(value.slice(0, 300)) < LOOK.opaque;
    const start = at + entry[0].length + Number(quoted !== undefined);
    return isSetting || HARMLESS.test(value) || isPlaceholder(value.slice(0, 300))
      ? undefined
      : [start, start + value.length];
  }
  const word = loneWords && (LONE_WORD.exec(line) ?? NETRC_LINE.exec(line))?.[1];
  if (
    !word ||
    isSecretFile(word) ||
    /^[#[<]|^[\w.-]+:$|^[A-Z_]+=$|^\d+[→\t]?$/.test(word) ||
    HARMLESS.test(word) ||
    isPlaceholder(word.slice(0, 300))
  )
    return undefined;
  const end = at + line.trimEnd().length;
  return [end - word.length, end];
}

/** Reads the lines from `from` as those of a file of secrets, up to one that `ends` them. Gives where that one starts. */
function findInLines(
  text: string,
  from: number,
  found: Span[],
  { ends, loneWords = false }: { ends?: (line: string) => boolean; loneWords?: boolean },
): number {
  let at = from;
  while (at < text.length) {
    const line = lineAfter(text, at, Infinity);
    if (ends?.(line)) break;
    const span = secretOnLine(line, at, loneWords);
    if (span) found.push(span);
    at += line.length + 1;
  }
  return at;
}

/**
 * What a text is known to come from.
 * - `secrets`: a file of secrets, or a command that prints one.
 * - `mixed`: that among other things, as from `cat .env && npm test`.
 */
export type Source = 'secrets' | 'mixed';

export function findInSource(text: string, source: Source, found: Span[]): void {
  if (source === 'secrets') findInLines(text, 0, found, { loneWords: true });
  else eachMatch(VARIABLE_LINE, text, ({ 0: line, index }) => pushIfAny(found, secretOnLine(line, index, false)));
}
const VARIABLE_LINE = new RegExp(r`^${GUTTER}(?:export )?[A-Z][A-Z\d_]{0,100}=.*`, 'gm');

function pushIfAny(found: Span[], span: Span | undefined): void {
  if (span) found.push(span);
}

const PATH = r`["']?([^\s"':<>|;&]{1,200})["']?`;
/** The line that opens a file's part of a diff, a patch, or the output of `head`. */
const OPENS_PART = new RegExp(r`^(?:\+\+\+ |--- a/|\*\*\* (?:Add|Update) File: |==> )${PATH}`);
const NEXT_PART = /^(?:diff |\*\*\* |==> |commit )/;
/** A command that writes to a file. */
const WRITES = new RegExp(r`(?:>|\btee(?: -a)? ) ?${PATH}`);
const GREP_LINE = new RegExp(r`^${PATH}[:-](?:\d{1,7}[:-])?(?=\S)`);
const REPLACEMENT = /\b[A-Z][A-Z\d_]{0,100}=(?!\.\*)(?:\\.|[^/|#'"\\])+/g;
const ECHOED = /\b(?:echo|printf) (?:-\w )?(["']?)([\w.]{1,100}=[^\n]{1,1000}?)(?:\\n)?\1 ?(?:>|\| ?(?:sudo )?tee)/d;

/** Finds the parts of a text that say by themselves that they come from such a file, or go to one. */
export const namedFiles: Finder = {
  cues: [
    '.env',
    'secret.',
    'secrets.',
    'credentials',
    '.dev.vars',
    '.key\n',
    '.key\r',
    '.key <',
    '.vault_',
    '.vault-',
    '.pgpass',
  ],
  look(text, cueStart, _, found) {
    const start = text.lastIndexOf('\n', cueStart) + 1;
    const line = lineAfter(text, start, Infinity);
    const next = start + line.length + 1;
    const head = line.slice(0, 1200);
    const names = (pattern: RegExp): boolean => isSecretFile(pattern.exec(head)?.[1] ?? '');
    const readUntil = (ends: (line: string) => boolean): number =>
      findInLines(text, next, found, { ends, loneWords: true });

    if (names(OPENS_PART)) return readUntil((later) => NEXT_PART.test(later));
    if (/\bsed -i/.test(head) && head.split(/[\s"']+/).some(isSecretFile)) {
      eachMatch(REPLACEMENT, head, ({ 0: entry, index }) =>
        pushIfAny(found, secretOnLine(entry, start + index, false)),
      );
    } else if (names(WRITES)) {
      const marker = /<<-? ?["']?(\w+)/.exec(head)?.[1];
      if (marker) return readUntil((later) => later.trim() === marker);
      const [from, to] = ECHOED.exec(head)?.indices?.[2] ?? [0, 0];
      pushIfAny(found, secretOnLine(head.slice(from, to), start + from, false));
    } else if (names(GREP_LINE)) {
      const prefix = GREP_LINE.exec(head)?.[0].length ?? 0;
      pushIfAny(found, secretOnLine(line.slice(prefix), start + prefix, false));
    }
    return next;
  },
};

/** An object's kind, or the start of another object. */
const KIND = /\bkind: (\w+)|^---/gm;
const OTHER_FIELD = new RegExp(
  r`^${GUTTER}(?:kind|metadata|apiVersion|immutable|type|data|stringData):|^(?:---|\x60|\s*$)`,
);

/** The data of a Kubernetes Secret. `kubectl` prints it before the kind, and people write it after. */
export const manifests: Finder = {
  cues: ['data:\n', 'data:\r'],
  look(text, start, end, found) {
    if (text.endsWith('meta', start)) return 0;
    const isPrinted = /apiVersion: v1\s[\s\d→]*$/.test(text.slice(Math.max(0, start - 40), start));
    const kindBefore = isPrinted
      ? undefined
      : [...text.slice(Math.max(0, start - 1000), start).matchAll(KIND)].at(-1)?.[1];
    const kind = kindBefore ?? [...text.slice(end, end + 3000).matchAll(KIND)][0]?.[1];
    if (kind !== 'Secret') return 0;
    return findInLines(text, end + lineAfter(text, end - 1, 2).length, found, {
      ends: (line) => OTHER_FIELD.test(line),
    });
  },
};
