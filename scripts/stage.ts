import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import manifest from '../package.json' with { type: 'json' };

const target = `${process.platform}-${process.arch}`;

/** Of each library that is not bundled, the files that this platform runs. Claude's binary is in none of them. */
const LIBRARY_FILES: Record<string, RegExp> = {
  '@anthropic-ai/claude-agent-sdk': /^(sdk|core.*)\.mjs$/,
  'better-sqlite3': new RegExp(`^(lib|prebuilds$|prebuilds/${target}\\.node$)`),
  'onnxruntime-common': /^dist(?!.*\.(map|ts)$)/,
  'onnxruntime-node': new RegExp(
    `^(dist(?!.*\\.(map|ts)$)|bin(/napi-v\\d+(/${process.platform}(/${process.arch}(/(?!.*_providers_).*)?)?)?)?$)`,
  ),
};

/** Copies what ships into one folder. electron-builder refuses the real manifest, whose dependencies hold Electron. */
export function stage(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const { name, productName, desktopName, version, description, license, type, main } = manifest;
  // A deb has to name a homepage.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  const homepage = server && repository ? `${server}/${repository}` : 'file:///opt/Cairn/';
  const shipped = { name, productName, desktopName, version, description, license, type, main };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...shipped, author: productName, homepage }));
  for (const part of ['dist', 'plugin']) {
    cpSync(part, join(folder, part), { recursive: true, filter: (path) => !path.endsWith('.test.ts') });
  }
  for (const [library, wanted] of Object.entries(LIBRARY_FILES)) {
    const source = join('node_modules', library);
    cpSync(source, join(folder, source), {
      recursive: true,
      filter(path) {
        const inside = relative(source, path).replaceAll('\\', '/');
        return /^(|package\.json|LICENSE.*)$/.test(inside) || wanted.test(inside);
      },
    });
  }
}
