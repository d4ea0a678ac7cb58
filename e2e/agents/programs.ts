// How each real agent is set up to talk to the mock, run without a terminal, and made to use its tools.
import { join } from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';
import type { Step } from './model.ts';

export interface Program {
  name: string;
  title: string;
  package: string;
  /** Writes its settings, and gives its variables. */
  setUp(sandbox: Sandbox, url: string): Record<string, string>;
  /** The command line of one turn, which may continue a conversation or a fork of it. */
  command(modules: string, prompt: string, again?: { how: 'resume' | 'fork'; id: string }): string[];
  forks: boolean;
  /** A request of this size makes it compact its context. Undefined if only its terminal can be made to. */
  compactsAt?: number;
  shell: (command: string) => Step;
  read: (path: string) => Step;
  replace: (path: string, from: string, to: string) => Step;
  cairn: (tool: string, input: object) => Step;
  delegate: (prompt: string) => Step;
  /** How a subagent ends. */
  handBack: Step;
}

const json = (value: object): string => JSON.stringify(value, null, 2);

const codex: Program = {
  name: 'codex',
  title: 'Codex',
  package: '@openai/codex@0.177.4',
  setUp(sandbox, url) {
    const lines = [
      ['model = "gpt-5.5"', 'model_provider = "mock"', 'check_for_update_on_startup = false'],
      // Codex goes on without a server that is slow to start, as one is on a busy machine.
      ['mcp_optional_startup_grace_ms = 30000'],
      ['[analytics]', 'enabled = false', '[features]', 'plugins = false'],
      [
        '[model_providers.mock]',
        'name = "mock"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "MOCK_KEY"',
      ],
    ];
    sandbox.write('.codex/config.toml', `${lines.flat().join('\n')}\n`);
    return { MOCK_KEY: 'dummy-key' };
  },
  command: (modules, prompt, again) => [
    process.execPath,
    join(modules, '@openai/codex/bin/codex.js'),
    'exec',
    '-s',
    'danger-full-access',
    ...(again ? [again.how, again.id] : []),
    prompt,
  ],
  forks: true,
  compactsAt: 250_000,
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
  read: (path) => codex.shell(`cat ${path.split(/[\\/]/).at(-1)}`),
  replace: (path, from, to) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
  }),
  cairn: (tool, input) => ({ tool, namespace: 'mcp__cairn', input }),
  delegate: (message) => ({ tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message } }),
  handBack: { text: 'It passes.' },
};

const gemini: Program = {
  name: 'gemini',
  title: 'Gemini CLI',
  package: '@google/gemini-cli@0.72.0',
  setUp(sandbox, url) {
    sandbox.write('.gemini/trustedFolders.json', json({ [sandbox.project]: 'TRUST_FOLDER' }));
    sandbox.write(
      '.gemini/settings.json',
      json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { name: 'gemini-2.5-pro' },
      }),
    );
    return { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: 'true' };
  },
  command: (modules, prompt, again) => [
    process.execPath,
    join(modules, '@google/gemini-cli/bundle/gemini.js'),
    '--yolo',
    ...(again ? ['--resume', again.id] : []),
    '-p',
    prompt,
  ],
  forks: false,
  compactsAt: 900_000,
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  replace: (file_path, old_string, new_string) => ({
    tool: 'replace',
    input: { file_path, instruction: 'Mend it.', old_string, new_string },
  }),
  cairn: (tool, input) => ({ tool: `mcp_cairn_${tool}`, input }),
  delegate: (prompt) => ({ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
  handBack: { tool: 'complete_task', input: { result: { response: 'It passes.' } } },
};

const opencode: Program = {
  name: 'opencode',
  title: 'OpenCode',
  package: 'opencode-ai@1.19.5',
  setUp(sandbox, url) {
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' },
      models: { m: { limit: { context: 100_000, output: 4000 } } },
    };
    sandbox.write(
      '.config/opencode/opencode.json',
      json({ model: 'mock/m', share: 'disabled', autoupdate: false, enabled_providers: ['mock'], provider: { mock } }),
    );
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
    return { ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])), npm_config_offline: 'true' };
  },
  command: (modules, _prompt, again) => [
    join(modules, `opencode-${process.platform.replace('win32', 'windows')}-${process.arch}/bin/opencode`),
    'run',
    ...(again ? ['--session', again.id] : []),
    ...(again?.how === 'fork' ? ['--fork'] : []),
  ],
  forks: true,
  compactsAt: 99_000,
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  replace: (filePath, oldString, newString) => ({ tool: 'edit', input: { filePath, oldString, newString } }),
  cairn: (tool, input) => ({ tool: `cairn_${tool}`, input }),
  delegate: (prompt) => ({ tool: 'task', input: { description: 'Test', prompt, subagent_type: 'general' } }),
  handBack: { text: 'It passes.' },
};

const copilot: Program = {
  name: 'copilot',
  title: 'Copilot CLI',
  package: '@github/copilot@1.0.102',
  setUp: (_sandbox, url) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy-key',
    COPILOT_MODEL: 'mock-model',
  }),
  command: (modules, prompt, again) => [
    join(modules, `@github/copilot-${process.platform}-${process.arch}/copilot`),
    '--allow-all-tools',
    ...(again ? ['--resume', again.id] : []),
    '-p',
    prompt,
  ],
  forks: false,
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  read: (path) => ({ tool: 'view', input: { path } }),
  replace: (path, old_str, new_str) => ({ tool: 'edit', input: { path, old_str, new_str } }),
  cairn: (tool, input) => ({ tool: `cairn-${tool}`, input }),
  delegate: (prompt) => ({
    tool: 'task',
    input: { name: 'tester', description: 'Test', prompt, agent_type: 'general-purpose', mode: 'sync' },
  }),
  handBack: { text: 'It passes.' },
};

export const PROGRAMS = { codex, gemini, opencode, copilot };
