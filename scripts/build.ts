// Bundles everything that ships into dist/.
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { build as buildRenderer } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { copyNativeLibraries, NATIVE_LIBRARIES } from './native-libraries.ts';

const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  // The bin, and commands that need no SQLite, run on the host's Node.
  target: 'node20.19',
  outdir: 'dist',
  external: Object.keys({ ...manifest.dependencies, ...NATIVE_LIBRARIES }),
  define: { BUILT_FOR: JSON.stringify(`${process.platform}-${process.arch}`) },
  // V8 keeps the source in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
};

/** Each group is bundled by itself. Code is split wherever two of a group share it, and each piece slows every start. */
const PROGRAMS: Record<string, string>[] = [
  { cairn: 'scripts/cairn.ts', cli: 'worker/cli/main.ts' },
  { main: 'electron/main.ts' },
  { thread: 'electron/thread.ts' },
  { embedder: 'worker/search-engine/embedder.ts' },
  { 'history-thread': 'worker/import/history/history-thread.ts' },
  { 'large-hook': 'worker/http/large-hook.ts' },
  { 'large-note': 'worker/import/notes/large-note.ts' },
];

const launcherApart: Plugin = {
  name: 'launcher apart',
  setup: (bundler) => bundler.onResolve({ filter: /^\.\/cairn\.ts$/ }, () => ({ path: './cairn.js', external: true })),
};

/** What scripts/bin.ts never asks of scripts/over-port.ts. */
const everydayOnly: Plugin = {
  name: 'everyday only',
  setup: (bundler) =>
    bundler.onResolve(
      { filter: /^\.\.?\/(worker|mcp|serve|doctor|plugin|import|export|forget)\.ts$/ },
      ({ path, kind }) => (kind === 'dynamic-import' ? { path, external: true } : undefined),
    ),
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  ...PROGRAMS.map((entryPoints) =>
    build({
      ...shared,
      entryPoints,
      format: 'esm',
      splitting: true,
      // Bundled CommonJS libraries call `require` for Node's own modules.
      banner: {
        js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
      },
    }),
  ),
  // A sandboxed preload script cannot be an ES module.
  build({ ...shared, entryPoints: ['electron/preload.ts'], format: 'cjs', outExtension: { '.js': '.cjs' } }),
  build({
    ...shared,
    entryPoints: ['scripts/bin.ts', 'scripts/over-port.ts'],
    external: ['./over-port.cjs'],
    define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    minify: true,
    plugins: [launcherApart, everydayOnly],
  }),
  buildRenderer(),
]);
copyNativeLibraries();
cpSync('electron/icons', 'dist/icons', { recursive: true });
chmodSync('dist/bin.cjs', 0o755);
