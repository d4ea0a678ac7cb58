import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { downloadModel } from '../../worker/search/download.ts';
import { MODEL, ModelFailure } from '../../worker/search/model.ts';
import { REPOSITORY } from './sandbox.ts';

const FOLDER = join(REPOSITORY, 'node_modules/.cache/cairn', MODEL.revision);

/** A folder for `search.modelDir`, downloaded once. Undefined where the hub is out of reach: skip the test then. */
export async function embeddingModel(): Promise<string | undefined> {
  if (existsSync(FOLDER)) return FOLDER;
  // Several test files may ask at once, so each fills a folder of its own.
  mkdirSync(dirname(FOLDER), { recursive: true });
  const own = mkdtempSync(`${FOLDER}-`);
  try {
    await downloadModel(own, { hub: process.env.HF_ENDPOINT, signal: AbortSignal.timeout(120_000) });
    if (!existsSync(FOLDER)) renameSync(own, FOLDER);
    return FOLDER;
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    console.warn(`Skipping what needs the embedding model. ${error.message}`);
    return undefined;
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
}
