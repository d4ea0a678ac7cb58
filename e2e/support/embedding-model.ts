import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { downloadModel } from '../../worker/search-engine/download.ts';
import { MODEL } from '../../worker/search-engine/model.ts';
import { REPOSITORY } from './sandbox.ts';

const FOLDER = join(REPOSITORY, 'node_modules/.cache/cairn', MODEL.revision);

/** A folder for `search.modelDir`, downloaded once. Where the hub is out of reach, set HF_ENDPOINT to a mirror. */
export async function embeddingModel(): Promise<string> {
  if (existsSync(FOLDER)) return FOLDER;
  // Several test files may ask at once, so each fills a folder of its own.
  mkdirSync(dirname(FOLDER), { recursive: true });
  const own = mkdtempSync(`${FOLDER}-`);
  try {
    await downloadModel(own, { env: process.env, signal: AbortSignal.timeout(120_000) });
    if (!existsSync(FOLDER)) renameSync(own, FOLDER);
    return FOLDER;
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
}
