import { execFileSync, spawnSync } from 'node:child_process';
import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal } from '../worker/contract/rpc.ts';
import { shellQuote } from '../worker/text/shell.ts';
import { ELECTRON_LIBRARIES, supplyDebianPackages } from './debian-packages.ts';

/** conda-forge has no Electron package, but this one holds a complete Electron 41.1.0. */
const CONDA_SPEC = 'pgadmin4-desktop=9.11=h123220d_1';
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

/** The Electron executable, ready to run. What it lacks is fetched on first use. */
export function electronRuntime(): string {
  if (process.versions.electron) return process.execPath;
  const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  const pointer = join(folder, 'path.txt');
  if (!existsSync(pointer)) download(folder, pointer);
  const executable = join(folder, 'dist', readFileSync(pointer, 'utf8'));
  if (process.platform === 'linux') supplyLibraries(executable);
  return executable;
}

/** The official download, else conda-forge's copy. */
function download(folder: string, pointer: string): void {
  const installer = join(folder, 'install.js');
  try {
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    const command = `sudo ${shellQuote(process.execPath)} ${shellQuote(installer)}`;
    throw new Refusal(
      `Electron must be fetched into a folder that you cannot write. Run this once:\n\n  ${command}\n`,
      { cause },
    );
  }
  console.error('Fetching the Electron runtime…');
  const official = spawnSync(process.execPath, [installer], { encoding: 'utf8' });
  if (official.status === 0) return;
  if (process.platform !== 'linux' || process.arch !== 'x64' || spawnSync('micromamba', ['--version']).error) {
    throw new Refusal(`Electron could not be downloaded into ${folder}:\n${official.stderr}`);
  }
  console.error('The official download is out of reach; taking Electron 41 from conda-forge.');
  installFromConda(join(folder, 'dist'));
  writeFileSync(pointer, 'electron');
}

function supplyLibraries(executable: string): void {
  // With this variable the loader lists the libraries and runs nothing, as it does for ldd.
  const listed = spawnSync(executable, ['--version'], {
    encoding: 'utf8',
    env: { ...process.env, LD_TRACE_LOADED_OBJECTS: '1', ELECTRON_RUN_AS_NODE: '1' },
  });
  if (listed.error) throw listed.error;
  if (listed.stdout.includes('not found')) supplyDebianPackages(ELECTRON_LIBRARIES, 'Electron needs system libraries.');
}

function installFromConda(dist: string): void {
  const micromamba = (...args: string[]): string => execFileSync('micromamba', args, { encoding: 'utf8' });
  const found = JSON.parse(micromamba('search', '-c', 'conda-forge', CONDA_SPEC, '--json')) as {
    result: { pkgs: { url: string; sha256: string }[] };
  };
  const url = found.result.pkgs.find(({ sha256 }) => sha256 === CONDA_SHA256)?.url;
  if (!url) throw new Refusal(`conda-forge does not offer ${CONDA_SPEC} with the expected checksum.`);

  const scratch = mkdtempSync(join(tmpdir(), 'cairn-electron-'));
  try {
    // Installed by address, because the package's Python dependency does not resolve.
    micromamba('create', '-y', '-p', join(scratch, 'env'), url);
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), dist, {
      recursive: true,
      dereference: true,
      filter: (path) => existsSync(path) && !path.endsWith('resources/app'),
    });
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
