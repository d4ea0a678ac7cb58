// Bundles everything that ships into dist/.
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { build as buildRenderer } from 'vite';
import manifest from '../package.json' with { type: 'json' };

/** esbuild keeps all of zod, with every locale, for `import { z }`, and only what is used for `import * as z`. */
const slimZod: Plugin = {
  name: 'slim-zod',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace("import * as z from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    })),
};

const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  // The bin, and commands that need no SQLite, run on the host's Node.
  target: 'node20.19',
  outdir: 'dist',
  external: Object.keys(manifest.dependencies),
  plugins: [slimZod],
  logLevel: 'warning',
};

const entryPoints = {
  cairn: 'scripts/cairn.ts',
  cli: 'worker/cli/main.ts',
  main: 'electron/main.ts',
  thread: 'electron/thread.ts',
  embedder: 'worker/search/embedder.ts',
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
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
  // A sandboxed preload script cannot be an ES module.
  build({ ...shared, entryPoints: ['electron/preload.ts'], format: 'cjs', outExtension: { '.js': '.cjs' } }),
  buildRenderer(),
]);
cpSync('electron/icons', 'dist/icons', { recursive: true });
chmodSync('dist/cairn.js', 0o755);
