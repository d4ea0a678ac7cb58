import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../worker/contract/rpc.ts';
import { shellQuote } from '../worker/text/shell.ts';

const SETUID = 0o4000;

/** The switches with which Electron can start for this user. Only root goes without the sandbox unasked. */
export function sandboxSwitches(executable: string): string[] {
  if (process.platform !== 'linux') return [];
  if (process.getuid?.() === 0) return ['--no-sandbox'];

  // Chromium needs either its helper, owned by root, or the right to make a user namespace.
  const helper = join(dirname(executable), 'chrome-sandbox');
  const file = statSync(helper, { throwIfNoEntry: false });
  if (file?.uid === 0 && file.mode & SETUID) return [];
  const namespace = spawnSync('unshare', ['--user', '--map-root-user', 'true']);
  if (namespace.error || namespace.status === 0) return [];

  const quoted = shellQuote(helper);
  throw new Refusal(
    "The window cannot open, because this system lets Chromium's sandbox start only through a helper that root owns. " +
      `Run this once and try again:\n\n  sudo chown root ${quoted} && sudo chmod 4755 ${quoted}\n\n` +
      '`cairn serve` runs Cairn without a window, and needs no sandbox.',
  );
}
