import { accessSync, constants, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../worker/core/files.ts';
import type { Paths } from '../worker/core/paths.ts';

/** Chromium's own files stand in the data folder, so its single-instance lock is one for each data folder. */
export function userDataFolder({ data }: Paths): string {
  const folder = join(data, 'app');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'ENOTDIR', 'EEXIST', 'ENOENT')) throw error;
    // Without a folder Chromium exits in silence. With one, the window shows the worker's account of what is wrong.
    return mkdtempSync(join(tmpdir(), 'cairn-app-'));
  }
}
