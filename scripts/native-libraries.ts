// These packages hold binaries for every platform, and one downloads CUDA when it is installed. So an install does not
// depend on them: the build copies the files that its own machine runs.
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative } from 'node:path';

/** It tells glibc from musl. */
const { getPrebuildPath } = createRequire(import.meta.url)('../node_modules/better-sqlite3/lib/binding.js') as {
  getPrebuildPath: () => string;
};

/** Add-ons for graphics cards, and a second copy of the macOS library. */
const UNUSED = /_providers_|\d\.\d+\.dylib$|\.(?:map|ts)$/;

/** Of each package, the files and folders that are wanted. */
export const NATIVE_LIBRARIES: Record<string, string[]> = {
  'better-sqlite3': ['lib', `prebuilds/${basename(getPrebuildPath())}`],
  'onnxruntime-common': ['dist/cjs'],
  'onnxruntime-node': ['dist', `bin/napi-v6/${process.platform}/${process.arch}`],
};

export function copyNativeLibraries(): void {
  for (const [name, parts] of Object.entries(NATIVE_LIBRARIES)) {
    const source = join('node_modules', name);
    cpSync(source, join('dist', source), {
      recursive: true,
      filter(path) {
        const inside = relative(source, path).replaceAll('\\', '/');
        const isWanted = (part: string): boolean =>
          part.startsWith(`${inside}/`) || `${inside}/`.startsWith(`${part}/`);
        return inside === '' || (['package.json', 'LICENSE', ...parts].some(isWanted) && !UNUSED.test(inside));
      },
    });
  }
}
