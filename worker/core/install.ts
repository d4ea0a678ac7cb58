import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/** Every bundle stands directly in dist/. Unit tests run the source instead. */
const bundled = !import.meta.filename.endsWith('.ts');

export const PACKAGE_ROOT = join(import.meta.dirname, bundled ? '..' : '../..');
export const PLUGIN_SOURCE = join(PACKAGE_ROOT, 'plugin');
export const LARGE_HOOK_SCRIPT = join(PACKAGE_ROOT, bundled ? 'dist/large-hook.js' : 'worker/http/large-hook.ts');
export const LARGE_NOTE_SCRIPT = join(
  PACKAGE_ROOT,
  bundled ? 'dist/large-note.js' : 'worker/import/notes/large-note.ts',
);
export const HISTORY_SCRIPT = join(
  PACKAGE_ROOT,
  bundled ? 'dist/history-thread.js' : 'worker/import/history/history-thread.ts',
);
export const EMBEDDER_SCRIPT = join(PACKAGE_ROOT, bundled ? 'dist/embedder.js' : 'worker/search-engine/embedder.ts');
