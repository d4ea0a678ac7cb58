import { cpSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };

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
  // electron-builder takes libraries only from here.
  renameSync(join(folder, 'dist/node_modules'), join(folder, 'node_modules'));
}
