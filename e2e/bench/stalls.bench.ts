// How long one agent's hook waits behind the largest input that another may send.
import { endpointOf, serve, succeed } from '../support/cairn.ts';
import { seeded } from '../support/random.ts';
import { run } from '../support/run.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { besideHooks } from './bystander.ts';
import { atMost, type Benchmark, type Figure } from './figures.ts';
import { seededQuery } from './seed.ts';

const BODY_BYTES = 60e6;
const NOTE_BYTES = 2e6;

const random = seeded(4);
/** Text of about so many bytes as JSON. */
function filled(bytes: number, unit: (index: number) => string): string {
  const units: string[] = [];
  for (let size = 0; size < bytes - 5000; size += Buffer.byteLength(JSON.stringify(units.at(-1))) - 2)
    units.push(unit(units.length));
  return units.join('');
}
const huge = (unit: (index: number) => string): string => filled(BODY_BYTES / 60, unit).repeat(60);
const call = (tool: string, input: object, response: unknown): object => ({
  hook_event_name: 'PostToolUse',
  tool_name: tool,
  tool_use_id: `call-${random.next()}`,
  tool_input: input,
  tool_response: response,
});
const output = (stdout: string): object => call('Bash', { command: 'make' }, { stdout, stderr: '' });

const BODIES: Record<string, () => object> = {
  'a log': () => output(huge(() => `${seededQuery(random)}\n`)),
  'a coloured log': () => output(huge(() => `\u001b[32m✓\u001b[0m ${seededQuery(random)}\n`)),
  'a web page': () =>
    call('Write', { file_path: 'a.html', content: huge(() => `<p>数据 ${random.int(0, 999)}</p>`) }, {}),
  'an image': () => call('Read', { file_path: 'a.png' }, { type: 'image', file: { base64: huge(() => 'iVBORw0K') } }),
  'a million rows': () =>
    call(
      'mcp__db__query',
      {},
      { rows: Array.from({ length: 1e6 }, (_, id) => ({ id, name: `customer ${id}`, tags: ['a', 'b'] })) },
    ),
  'a prompt': () => ({ hook_event_name: 'UserPromptSubmit', prompt: huge(() => `${seededQuery(random)}\n`) }),
};

const NOTES: Record<string, (index: number) => string> = {
  prose: (index) => `${index % 12 ? '' : `\n\n## Part ${index}\n\n`}${seededQuery(random)}. `,
  'one word': () => random.int(0, 1e9).toString(36),
  'distinct words': () => `${random.int(0, 1e9).toString(36).replace(/\d/g, 'ü')} `,
  'blank lines': (index) => (index % 2000 ? '\n' : `a${index}`),
  'headings alone': (index) => `# ${index}\n`,
  'near secrets': (index) => `token${index % 99}="a" password: `,
  'open brackets': (index) => (index % 500 ? '[*`<a ' : `${index}`),
  paths: (index) => `\`src/${index}/a.ts\` `,
};

const benchmark: Benchmark = async () => {
  const sandbox = await createSandbox();
  try {
    await serve(sandbox);
    const figures: Figure[] = [];
    const measure = async (name: string, work: () => Promise<unknown>): Promise<void> => {
      const { ms, waits } = await besideHooks(sandbox, work);
      figures.push(atMost(`The slowest hook behind ${name}`, Math.max(...waits), 'ms', 300), {
        name: '… the input itself',
        value: ms,
        unit: 'ms',
      });
    };
    for (const [name, fields] of Object.entries(BODIES)) {
      const file = sandbox.write(
        'body.json',
        JSON.stringify({ session_id: 'huge', cwd: sandbox.project, ...fields() }),
      );
      await measure(`60 MB of ${name}`, () => post(sandbox, file));
    }
    for (const [name, unit] of Object.entries(NOTES)) {
      const file = sandbox.write(`demo/${name}.md`, filled(NOTE_BYTES, unit));
      await measure(`a 2 MB note of ${name}`, () => succeed(sandbox, ['import', '--local', file]));
    }
    return figures;
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

/** By another process, so that sending it holds up nothing here. */
async function post(sandbox: Sandbox, file: string): Promise<void> {
  const { port, token } = endpointOf(sandbox);
  const args = ['-sS', '--fail-with-body', '-H', `Authorization: Bearer ${token}`, '--data-binary', `@${file}`];
  const { code, stdout, stderr } = await run(sandbox, 'curl', [...args, `http://127.0.0.1:${port}/api/hook`]);
  if (code !== 0) throw new Error(`The hook was refused: ${stdout}${stderr}`);
}
