import { field } from '../text/json.ts';
import { isSecretFile, type Source } from '../text/secrets/files.ts';
import { head } from '../text/text.ts';
import type { ToolUse } from './call.ts';

type Use = Pick<ToolUse, 'action' | 'input'>;

const SHOWS_FILE =
  /(?:^|[\s'"(])(?:cat|bat|head|tail|less|more|nl|tac|type|gc|Get-Content|[ef]?grep|rg|sed|awk|cut|sort|diff|show|jq|yq|base64|strings|sops)\s/;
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

function namesSecretFile({ input }: Use): boolean {
  return isSecretFile(field(input, 'file_path', 'path'));
}

/** Whether the text in a call's input is written to a file of secrets. A patch or a command says so by itself. */
export function sourceOfInput(use: Use): Source | undefined {
  return use.action !== 'search' && namesSecretFile(use) ? 'secrets' : undefined;
}

/** Whether a call's output comes from a file of secrets, or from a command that prints them. */
export function sourceOfOutput(use: Use): Source | undefined {
  if (use.action !== 'command') return namesSecretFile(use) ? 'secrets' : undefined;
  const steps = head(field(use.input, 'command'), LONGEST_READ)
    .split(/&&|\|\||[;\n]/)
    .map((step) => step.trim())
    .filter((step) => step !== '' && !step.startsWith('cd '));
  const revealing = steps.filter(
    (step) => PRINTS_SECRET.test(step) || (SHOWS_FILE.test(step) && step.split(/[\s"'|<:)]+/).some(isSecretFile)),
  );
  if (revealing.length === 0) return undefined;
  return revealing.length === steps.length ? 'secrets' : 'mixed';
}
