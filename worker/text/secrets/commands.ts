// Commands whose output holds secrets.
import type { Finder } from './cues.ts';
import { findInSource, isSecretFile, type Source } from './files.ts';
import { lineAfter, lineBefore, type Span } from './span.ts';

const SHOWS_FILE =
  /(?:^|[\s'"(])(?:cat|bat|head|tail|less|more|nl|tac|type|gc|Get-Content|[ef]?grep|rg|sed|awk|cut|sort|diff|show|jq|yq|base64|strings|sops)\s/;
/** What a search looks for or leaves out, such as `item.key` and `--exclude .env`, is no file that it shows. */
const NO_FILE = /\b(?:[ef]?grep|rg)(?: -\S+(?: \d+)?)* (?:"[^"]*"|'[^']*'|\S+)|--exclude[\w-]*[= ]\S+/g;
/** Commands whose output is a secret, or a list of them. */
const PRINTS_SECRET = new RegExp(
  [
    String.raw`\b(?:auth:? ?token|print-\w+-token|get-login-password|get-secret-value|with-decryption|create token|git credential)\b`,
    String.raw`\b(?:op read|pass show|vault (?:kv get|read)|secrets? (?:get|show|download|versions access)|heroku config|find-\w+-password)\b`,
    String.raw`\bget secrets? .{0,200}jsonpath|\bopenssl rand\b|\bwg genkey\b|\bpwgen\b|secrets\.token_`,
    String.raw`^(?:echo "?\$\{?|printenv )[A-Z\d_]{0,60}(?:PASSWORD|PASS|SECRET|TOKEN|KEY)(?:_[A-Z\d]+)?\}?"?$`,
  ].join('|'),
);
/** Longer than any command that only shows a file. */
const LONGEST_READ = 4000;

export function sourceOfCommand(command: string): Source | undefined {
  const steps = command
    .slice(0, LONGEST_READ)
    .split(/&&|\|\||[;\n]/)
    .map((step) => step.trim())
    .filter((step) => step !== '' && !step.startsWith('cd '));
  const revealing = steps.filter(
    (step) =>
      PRINTS_SECRET.test(step) ||
      (SHOWS_FILE.test(step) &&
        step
          .replace(NO_FILE, '')
          .split(/[\s"'|<:)]+/)
          .some(isSecretFile)),
  );
  if (revealing.length === 0) return undefined;
  return revealing.length === steps.length ? 'secrets' : 'mixed';
}

const NEXT_PROMPT = /^(?:\S{0,60} ?[$%❯] |```|\r?\n)/gm;

/** Such a command in a pasted terminal session, with its output below it. */
export const sessions: Finder = {
  cues: ['$ ', '% ', '❯ '],
  look(text, start, end, found) {
    if (!/^\S{0,60} ?$/.test(lineBefore(text, start, 70))) return 0;
    const command = lineAfter(text, end, 400);
    const from = end + command.length + 1;
    const source = sourceOfCommand(command);
    if (!source) return from;
    NEXT_PROMPT.lastIndex = from;
    const to = NEXT_PROMPT.exec(text)?.index ?? text.length;
    const inOutput: Span[] = [];
    findInSource(text.slice(from, to), source, inOutput);
    for (const [first, last] of inOutput) found.push([from + first, from + last]);
    return to;
  },
};
