import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import { startMockModel, type MockModel } from './mock-model.ts';

export const REPOSITORY = join(import.meta.dirname, '../..');
export const FIXTURES = join(REPOSITORY, 'e2e/fixtures');

/** Third-party transcripts and data sets, which are not part of the repository. Tests take them as more cases. */
export const CORPUS = process.env.CAIRN_CORPUS;

/** The real Claude Code, from the Agent SDK's platform package. */
export const CLAUDE = join(
  dirname(
    createRequire(import.meta.url).resolve(
      `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/package.json`,
    ),
  ),
  process.platform === 'win32' ? 'claude.exe' : 'claude',
);

/** A made-up user's machine. Every run of Cairn or Claude Code in a test gets one. */
export interface Sandbox {
  /** HOME. Its path has a space and an accent. */
  home: string;
  /** CAIRN_HOME. */
  data: string;
  /** An empty folder to work in. */
  project: string;
  /** The whole environment, with a dummy key and the mock's address. */
  env: Record<string, string>;
  model: MockModel;
  /** Writes a file under HOME and returns its path. */
  write(path: string, content: string | Uint8Array): string;
  /** Runs before the folder is removed, last in first out. */
  defer(cleanUp: () => unknown): void;
  close(): Promise<void>;
}

export async function createSandbox(settings: SettingsPatch = {}): Promise<Sandbox> {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'cairn-')));
  const home = join(top, 'Zoë Q Test');
  const project = join(home, 'demo');
  mkdirSync(project, { recursive: true });
  const model = await startMockModel();
  const cleanUps: (() => unknown)[] = [];

  const write = (path: string, content: string | Uint8Array): string => {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  write(
    '.cairn/settings.json',
    JSON.stringify({ port: 0, ...settings, observer: { executable: CLAUDE, ...settings.observer } }),
  );

  return {
    home,
    data: join(home, '.cairn'),
    project,
    model,
    env: {
      ...systemEnv(),
      HOME: home,
      USERPROFILE: home,
      TMPDIR: top,
      LANG: 'C.UTF-8',
      ANTHROPIC_API_KEY: 'dummy-key',
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    write,
    defer: (cleanUp) => cleanUps.push(cleanUp),
    async close() {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
      model.close();
      rmSync(top, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The least that programs need of the system: its own tools and the display. */
function systemEnv(): Record<string, string> {
  const passed = [
    'DISPLAY',
    'XAUTHORITY',
    ...(process.platform === 'win32' ? ['PATH', 'SystemRoot', 'ComSpec', 'PATHEXT'] : []),
  ];
  return {
    PATH: '/usr/bin:/bin',
    SHELL: '/bin/bash',
    ...Object.fromEntries(passed.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
  };
}
