import { field } from '../text/json.ts';
import { head } from '../text/text.ts';
import type { ToolCall } from './call.ts';

/** A shell call that does something, as opposed to one that only looks around. */
export interface Command {
  /** Its place among the calls that it was found in. */
  index: number;
  call: ToolCall;
  /** Without the `cd` before it, the filters after it and the project's path. */
  line: string;
  /** The program with its subcommand, such as `npm test` or `pytest`. */
  program: string;
  purpose: Purpose | undefined;
  failed: boolean;
}

const PURPOSES = [
  ['install', /\b(?:install|(?:npm|pnpm|yarn|bun|uv|cargo|poetry) (?:add|ci|sync|i))\b/],
  ['test', /\b(?:tests?|pytest|vitest|jest|mocha|rspec|phpunit|unittest|ctest|tox)\b/],
  ['types', /\b(?:tsc|mypy|pyright|type-?check|ty check)\b/],
  ['lint', /\b(?:lint|eslint|oxlint|ruff check|clippy|flake8|rubocop|vet)\b/],
  ['build', /\b(?:build|compile|make)\b/],
] as const;
type Purpose = (typeof PURPOSES)[number][0];

const LOOKS =
  /^(?:$|#|(?:cd|ls|ll|cat|head|tail|less|[ef]?grep|rg|ag|find|fd|tree|wc|pwd|echo|printf|which|type|command|whereis|file|stat|du|df|diff|cmp|sort|uniq|cut|awk|sed|jq|nl|seq|sleep|test|\[+|true|false|exit|date|ps|lsof|kill|pkill|printenv|export|source|set|touch|mkdir|for|do|done|if|then|else|fi|while|Get-\w+|Select-String|git (?:-C \S+ |--no-pager )?(?:status|log|diff|show|branch|blame|grep|ls-files|rev-parse|remote|add))(?: |$))|--(?:help|version)\b/;
/** A script written for the occasion fails for reasons of its own. */
const SCRATCH =
  /\b(?:python[\d.]*|node|ruby|perl|php|tsx|bun) (?:--\S+ )?(?:-[cep] |- |<<)|(?<!\$\()\b(?:cat|tee) [^\n]*<</;
const PART = /(?:"[^"]*"|'[^']*'|[^;&|\n"']|(?<!&)&(?!&))+(?:\|(?!\|)(?:"[^"]*"|'[^']*'|[^;&\n"'])*)?/g;
const WRAPPERS =
  /^(?:\w+=\S* |sudo |time |env |timeout \S+ |npx (?:-y )?|bunx |(?:uv|poetry|pipenv) run |(?:bundle|pnpm) exec |python[\d.]* -m )*/;
/** A pipe hides the exit code, and then only the output tells. */
const REPORTS_FAILURE =
  /\b[1-9]\d* (?:failed|failing|errors?)\b|^ ?FAIL\b|error TS\d|npm (?:ERR!|error)|^error(?:\[\w+\])?:/m;

export function commandsOf(calls: ToolCall[], root: string): Command[] {
  const commands: Command[] = [];
  for (const [index, call] of calls.entries()) {
    if (call.action !== 'command' || call.input.run_in_background || call.neverRan) continue;
    const whole = head(field(call.input, 'command'), 600);
    if (SCRATCH.test(whole)) continue;
    const parts = (withoutRoot(whole, root).replaceAll('\\\n', ' ').match(PART) ?? [])
      .map((part) => part.replace(/ (?:2>&1|2> ?\/dev\/null|\| )[^]*/, '').trim())
      .filter((part) => !LOOKS.test(part));
    const last = parts.at(-1);
    if (!last) continue;
    const [program = ''] = /^[!-~]{1,80}(?: run)?(?: [a-z][\w:-]{0,40}(?= |$))?/.exec(last.replace(WRAPPERS, '')) ?? [];
    const purpose = PURPOSES.find(([, words]) => words.test(program))?.[0];
    const failed = call.isError || (purpose !== undefined && REPORTS_FAILURE.test(call.output.slice(-500)));
    commands.push({ index, call, line: parts.join(' && '), program, purpose, failed });
  }
  return commands;
}

export function isCheck({ purpose }: Command): boolean {
  return purpose !== undefined && purpose !== 'install';
}

export function withoutRoot(text: string, root: string): string {
  return root.length > 1 ? text.replaceAll(`${root}/`, '') : text;
}
