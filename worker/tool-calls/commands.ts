import { withoutRoot } from '../projects/paths.ts';
import { field } from '../text/json.ts';
import { head } from '../text/text.ts';
import type { ToolCall, ToolUse } from './call.ts';
import { plainCommand } from './shells.ts';

/** A shell call that does something, as opposed to one that only looks around. */
export interface Command {
  /** Its place among the calls that it was found in. */
  index: number;
  call: ToolCall;
  /** What it ran, without the `cd` before, the filters after and the project's path. */
  parts: string[];
  line: string;
  failed: boolean;
}

const CHECKS =
  /\b(?:tests?|pytest|vitest|jest|mocha|rspec|phpunit|unittest|ctest|tox|nox|e2e|playwright|tsc|mypy|pyright|type-?check|lint|eslint|oxlint|biome|ruff|clippy|flake8|rubocop|vet|build|xcodebuild|compile|make|check|verify|validate|fmt|format|pre-commit|run ci|just ci)\b|\w(?:test|lint|check)\.\w+$/;
const NO_CHECK = /^(?:git|gh|rm|cp|mv|chmod)\b|\b(?:install|deploy|release|publish|clean|serve|dev|watch)\b/;
const LOOKS =
  /^(?:$|#|(?:cd|ls|ll|dir|findstr|where|Test-Path|Write-\w+|cat|head|tail|less|[ef]?grep|rg|ag|find|fd|tree|wc|pwd|echo|printf|which|type|command|whereis|file|stat|du|df|diff|cmp|sort|uniq|cut|awk|sed|jq|nl|seq|sleep|test|\[+|true|false|exit|date|ps|lsof|netstat|ss|ping|env|printenv|set|for|do|done|if|then|else|fi|while|Get-\w+|Select-String|git (?:-C \S+ |--no-pager )?(?:status|log|diff|show|branch|blame|grep|ls-files|ls-tree|rev-parse|merge-base|remote|add)|(?!git )[\w.-]+(?: [a-z]+)? (?:ps|ls|list|logs?|status|info|inspect|describe|view|show|images|version)|kubectl get)(?: (?!\w+=)|$))|--(?:help|version)\b/;
/** A script written for the occasion fails for reasons of its own. */
const SCRATCH =
  /\b(?:python[\d.]*|node|ruby|perl|php|tsx|bun) (?:--\S+ )?(?:-[cep] |- |<<)|(?<!\$\()\b(?:cat|tee) [^\n]*<</;
const PART = /(?:"[^"]*"|'[^']*'|[^;&|\n"']|(?<!&)&(?!&))+(?:\|(?!\|)(?:"[^"]*"|'[^']*'|[^;&\n"']|(?<!&)&(?!&))*)?/g;
const WRAPPERS =
  /^(?:\w+=\S* |sudo |time |env |timeout \S+ |npx (?:-y )?|bunx |(?:uv|poetry|pipenv) run |(?:bundle|pnpm) exec |python[\d.]* -m )*/;
/** After any of these, the exit code is another program's. */
const HIDES_EXIT_CODE = /\||;|\n/;
const REPORTS_FAILURE =
  /\b[1-9]\d* (?:failed|failing|errors?|issues:)|^(?: ?|--- )FAIL(?:ED)?\b|error TS\d|npm (?:ERR!|error)|^(?:\[[^\]\n]{1,40}\] ?)?(?:[\w.]*(?:Error|Exception)|error(?:\[\w+\])?|ERROR|FATAL|fatal|panic)(?::|(?<=ERROR|FATAL) )|^\S+\.\w+:\d+:\d+: (?!warn|note)|command not found/m;
/** Ways to get past a check without passing it. */
const SKIPS_CHECK =
  /--no-(?:verify|gpg-sign|check|strict|hooks?)|--(?:skip|ignore)-\w|--(?:force(?!-recreate)|insecure|legacy-peer-deps|deselect)\b|\b(?:SKIP\w*|HUSKY|LEFTHOOK|\w*NO_VERIFY|NODE_TLS_REJECT_UNAUTHORIZED)=|-D\S*skip|hooksPath|sslVerify|gpgsign=false|\.git\/hooks\b|\bgit (?:commit -\w*n\b|push -f\b)|\bcurl -\w*k\b/;

export function commandsOf(calls: ToolCall[], root: string): Command[] {
  return calls.flatMap((call, index) => {
    const parts = call.neverRan ? [] : partsOf(call, root);
    return parts.length > 0 ? { index, call, parts, line: parts.join(' && '), failed: hasFailed(call) } : [];
  });
}

/** Empty for a call that is no command, runs in the background or only looks around. */
export function partsOf({ action, input }: ToolUse, root: string): string[] {
  const whole =
    action === 'command' && !input.run_in_background ? plainCommand(head(field(input, 'command'), 600)) : '';
  if (SCRATCH.test(whole)) return [];
  return (withoutRoot(whole, root).replaceAll('\\\n', ' ').match(PART) ?? [])
    .map((part) => part.replace(/ (?:2>&1|2> ?(?:\/dev\/null|\$null|nul\b)|\| )[^]*/, '').trim())
    .filter((part) => !LOOKS.test(part));
}

function hasFailed({ isError, input, output }: ToolCall): boolean {
  const isHidden = input.by_user === true || HIDES_EXIT_CODE.test(field(input, 'command'));
  return isError || (isHidden && REPORTS_FAILURE.test(output.slice(-3000)));
}

/** A command up to its arguments, such as `uv run pytest` or `npm run lint`. */
export function programOf(part: string): string {
  const [wrappers = ''] = WRAPPERS.exec(part) ?? [];
  const [program = ''] = /^[!-~]{1,80}(?: run)?(?: [a-z][\w:-]{0,40}(?= |$))?/.exec(part.slice(wrappers.length)) ?? [];
  return wrappers + program;
}

/** Whether one part of a command builds, tests, lints or formats. */
export function isCheck(part: string): boolean {
  const program = programOf(part).replace(WRAPPERS, '');
  return CHECKS.test(program) && !NO_CHECK.test(program) && !skipsCheck(part);
}

/** Of a command, or of words about one. */
export function skipsCheck(text: string): boolean {
  return SKIPS_CHECK.test(text);
}
