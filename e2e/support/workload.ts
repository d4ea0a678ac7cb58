import { seeded, type Random } from './random.ts';

interface WorkloadEvent {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: Record<string, string>;
  tool_response?: Record<string, unknown>;
  tool_use_id?: string;
  last_assistant_message?: string;
}

type Call = Required<Pick<WorkloadEvent, 'tool_name' | 'tool_input' | 'tool_response'>>;

const NOUNS =
  'order cart invoice payment refund token session customer coupon shipment ledger webhook stock price tenant'.split(
    ' ',
  );
const VERBS = 'load save validate refresh cancel compute resolve publish merge expire retry parse'.split(' ');
const ROLES = 'service repository handler schema client worker'.split(' ');

/**
 * The hooks of a seeded conversation: 40% Read, 15% Grep, 20% Edit and 25% Bash, with responses that are
 * log-uniform between 0.2 and 20 KB. It is the workload that the peers were measured on, draw for draw.
 */
export function workload({ calls = 100, prompts = 10, seed = 1, cwd = '/home/dev/shop-api' } = {}): WorkloadEvent[] {
  const random = seeded(seed);
  const words = vocabulary(random);
  const { noun, symbol, file } = words;
  const base = { session_id: `00000000-0000-4000-8000-${String(seed).padStart(12, '0')}`, cwd };
  const events: WorkloadEvent[] = [{ ...base, hook_event_name: 'SessionStart' }];
  let done = 0;
  for (let turn = 1; turn <= prompts; turn++) {
    const target = symbol();
    const prompt = random.pick([
      `${target} fails when the ${noun()} is empty. Find out why and fix it.`,
      `Add retries to ${target} and cover the ${noun()} timeout with a test.`,
      `Move ${target} out of ${file()} without changing its behaviour.`,
    ]);
    events.push({ ...base, hook_event_name: 'UserPromptSubmit', prompt });
    while (done < Math.round((calls * turn) / prompts)) {
      events.push({
        ...base,
        hook_event_name: 'PostToolUse',
        ...toolCall(random, words, cwd),
        tool_use_id: `toolu_${seed}_${++done}`,
      });
    }
    const reply = `I changed ${target} in ${file()} so that it checks the ${noun()} first. The cause was a stale ${noun()} left by ${symbol()}. Tests pass; ${symbol()} may need the same change.`;
    events.push({ ...base, hook_event_name: 'Stop', last_assistant_message: reply });
  }
  return [...events, { ...base, hook_event_name: 'SessionEnd' }];
}

type Vocabulary = Record<'noun' | 'symbol' | 'file' | 'code' | 'test' | 'log' | 'build', () => string>;

function vocabulary({ pick, int, next }: Random): Vocabulary {
  const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
  const noun = (): string => pick(NOUNS);
  const verb = (): string => pick(VERBS);
  const symbol = (): string => verb() + capital(noun()) + pick(['', 'ById', 'Batch', 'Total', 'State']);
  const module = (): string => `${noun()}/${noun()}-${pick(ROLES)}`;
  const files = Array.from({ length: 40 }, () => `src/${module()}.ts`);
  const file = (): string => pick(files);
  const codeLines = [
    () => `export async function ${symbol()}(${noun()}Id: string, ctx: Context): Promise<${capital(noun())}> {`,
    () => `  const ${noun()} = await ctx.${noun()}s.${symbol()}(${noun()}Id, { timeoutMs: ${int(1, 90) * 100} });`,
    () => `  if (!${noun()}) throw new NotFoundError("${noun()} missing for ${noun()}");`,
    () => `  // ${capital(verb())} the ${noun()} before the ${noun()} is committed.`,
    () => `  logger.info({ ${noun()}Id, attempt: ${int(1, 5)} }, "${verb()} ${noun()}");`,
    () => `  return ${symbol()}(${noun()});\n}\n`,
    () => `import { ${symbol()} } from "../${module()}";`,
  ];
  return {
    noun,
    symbol,
    file,
    code: () => pick(codeLines)(),
    test: () =>
      next() < 0.06
        ? ` FAIL ${file()} > ${symbol()}\n   AssertionError: expected ${int(0, 500)} to equal ${int(0, 500)}`
        : ` PASS ${file()} > ${symbol()} handles an empty ${noun()} (${int(1, 240)} ms)`,
    log: () =>
      `${int(0x100_0000, 0xfff_ffff).toString(16)} ${pick(['fix', 'feat', 'chore'])}(${noun()}): ${verb()} ${noun()} on ${noun()} change`,
    build: () =>
      `${file()}(${int(1, 400)},${int(1, 60)}): error TS${int(2300, 2800)}: '${symbol()}' is not assignable to '${capital(noun())}'.`,
  };
}

function toolCall({ next, int, pick }: Random, words: Vocabulary, cwd: string): Call {
  const bytes = Math.round(200 * 100 ** next());
  const file_path = `${cwd}/${words.file()}`;
  const roll = next();
  if (roll < 0.4) {
    return {
      tool_name: 'Read',
      tool_input: { file_path },
      tool_response: { type: 'text', file: { content: fill(Math.max(1, bytes - 180), words.code) } },
    };
  }
  if (roll < 0.55) {
    const pattern = words.symbol();
    const content = fill(
      bytes - 70,
      () => `${words.file()}:${int(1, 400)}:  await ${pattern}(${words.noun()}Id, ctx);`,
    );
    return {
      tool_name: 'Grep',
      tool_input: { pattern, path: `${cwd}/src`, output_mode: 'content' },
      tool_response: { mode: 'content', content },
    };
  }
  if (roll < 0.75) {
    const tool_input = { file_path, old_string: words.code(), new_string: fill(int(60, 300), words.code) };
    const structuredPatch = [{ oldStart: int(1, 200) }];
    return {
      tool_name: 'Edit',
      tool_input,
      tool_response: { structuredPatch, originalFile: fill(bytes - 900, words.code) },
    };
  }
  const [command, description, line] = pick([
    ['npm test', 'Run the test suite', words.test],
    [`npx vitest run src/${words.noun()}`, 'Run one folder of tests', words.test],
    ['git log --oneline', 'Show recent commits', words.log],
    ['npx tsc --noEmit', 'Type-check', words.build],
  ] as const);
  return {
    tool_name: 'Bash',
    tool_input: { command, description },
    tool_response: { stdout: fill(bytes - 70, line), stderr: '' },
  };
}

/** Lines up to this size as JSON. */
function fill(bytes: number, line: () => string): string {
  let text = '';
  for (let size = 0; size < bytes;) {
    const added = `${line()}\n`;
    text += added;
    size += JSON.stringify(added).length - 2;
  }
  return text;
}
