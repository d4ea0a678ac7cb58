import type { AfterPackContext, Configuration } from 'electron-builder';
import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FuseV1Options, FuseVersion } from '@electron/fuses';
import { APP_ID } from '../electron/identity.ts';
import { ELECTRON_LIBRARIES } from './debian-packages.ts';

const PACKAGING = resolve('electron/packaging');
const ELECTRON = resolve('node_modules/electron/dist');

const WHY_FOLDERS =
  'Cairn reads which branch your project is on, and whether the files that a memory mentions have changed.';

export const TARGETS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['tar.gz', 'AppImage', 'deb'],
  darwin: ['dmg'],
  win32: ['nsis'],
};

export function builderConfig(output: string): Configuration {
  return {
    appId: APP_ID,
    artifactName: '${name}-${version}-${os}-${arch}.${ext}',
    directories: { output, buildResources: PACKAGING },
    // The runtime that the tests ran on.
    electronDist: ELECTRON,
    electronVersion: readFileSync(join(ELECTRON, 'version'), 'utf8').trim().replace(/^v/, ''),
    electronLanguages: ['en-US', 'en'],
    // The libraries are staged already, with prebuilt addons.
    beforeBuild: async () => false,
    files: ['**', { from: 'node_modules', to: 'node_modules' }],
    asarUnpack: ['node_modules/better-sqlite3/prebuilds/**', 'node_modules/onnxruntime-node/bin/**'],
    afterPack,
    publish: null,
    linux: {
      executableName: 'cairn',
      category: 'Development',
      maintainer: 'Cairn',
      synopsis: 'A memory for Claude Code',
    },
    // The hook script needs curl.
    deb: { fpm: ['curl', ...ELECTRON_LIBRARIES].map((needed) => `--depends=${needed}`) },
    // By default its menu entry turns off Chromium's sandbox, even where that works.
    appImage: { executableArgs: [] },
    mac: {
      // With no certificate it is signed ad hoc: macOS shows no notification from an unsigned app.
      identity: process.env.CSC_LINK || process.env.CSC_NAME ? undefined : '-',
      category: 'public.app-category.developer-tools',
      // What macOS shows when it asks whether Cairn may read a project in one of these places.
      extendInfo: Object.fromEntries(
        [
          'DocumentsFolder',
          'DesktopFolder',
          'DownloadsFolder',
          'RemovableVolumes',
          'NetworkVolumes',
          'FileProviderDomain',
        ].map((place) => [`NS${place}UsageDescription`, WHY_FOLDERS]),
      ),
      extraResources: { from: join(PACKAGING, 'cairn.sh'), to: 'cairn' },
    },
    win: { extraResources: { from: join(PACKAGING, 'cairn.cmd'), to: 'cairn.cmd' } },
    nsis: { oneClick: true, perMachine: false },
  };
}

async function afterPack(context: AfterPackContext): Promise<void> {
  const { packager, appOutDir, electronPlatformName } = context;
  await packager.addElectronFuses(context, {
    version: FuseVersion.V1,
    resetAdHocDarwinSignature: electronPlatformName === 'darwin',
    // The `cairn` command and the embedder run on the app's own Node, and Playwright attaches through --inspect.
    [FuseV1Options.RunAsNode]: true,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
    // Turned off, it would also drop NODE_EXTRA_CA_CERTS, which networks that inspect TLS need.
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: true,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
    [FuseV1Options.OnlyLoadAppFromAsar]: true,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: true,
  });
  rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });

  // Every Linux format starts the file named `cairn`, so each of them gets the subcommands.
  if (electronPlatformName === 'linux') {
    renameSync(join(appOutDir, 'cairn'), join(appOutDir, 'cairn-app'));
    copyFileSync(join(PACKAGING, 'cairn.sh'), join(appOutDir, 'cairn'));
  }
}
