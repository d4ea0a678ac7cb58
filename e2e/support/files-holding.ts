import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files under a folder whose bytes hold this text, in any letter case. */
export function filesHolding(folder: string, text: string): string[] {
  return (
    readdirSync(folder, { recursive: true, withFileTypes: true })
      // Closing any descriptor of the lock file would release this process's lock on it.
      .filter((entry) => entry.isFile() && entry.name !== 'worker.lock')
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => readFileSync(file, 'latin1').toLowerCase().includes(text.toLowerCase()))
  );
}
