import { createReadStream, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Args, Result } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { plural, size } from '../contract/wording.ts';
import { hasCode } from '../core/files.ts';
import { withLink, type Context } from './link.ts';
import { EXIT, print, printJson, stopSignal } from './terminal.ts';

export interface ExportOptions {
  format?: Args<'export'>['format'];
  /** A name or an absolute path. */
  project?: string;
  force?: boolean;
}

type Write = (path: string) => Promise<Result<'export'>>;

export async function exportTo(context: Context, file: string, options: ExportOptions): Promise<void> {
  const { format = /\.(md|markdown)$/i.test(file) ? 'markdown' : 'jsonl', project, force } = options;
  const path = resolve(file);
  if (file === '-' && context.json) throw new Refusal('--json needs a file, since both would go to standard output.');
  if (file !== '-' && !force && existsSync(path)) throw new Refusal(`${path} exists. Add --force to replace it.`);

  await withLink(context, 'read', async (link) => {
    // Exit handlers remove what is half written, and a signal alone would not run them.
    stopSignal().addEventListener('abort', () => process.exit(EXIT.interrupted));
    const projectId = project === undefined ? undefined : await link.ask('projects.find', { project });
    const write: Write = (to) => link.ask('export', { path: to, format, projectId });
    if (file === '-') return toStandardOutput(write);
    const written = await write(path);
    if (context.json) printJson({ path, format, ...written });
    else print(`Exported ${plural(written.memories, 'memory', 'memories')} to ${path} (${size(written.bytes)}).`);
  });
}

/** The worker may be another process, so the export passes through a file. */
async function toStandardOutput(write: Write): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'cairn-export-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  try {
    await write(join(folder, 'export'));
    await pipeline(createReadStream(join(folder, 'export')), process.stdout, { end: false });
  } catch (error) {
    if (!hasCode(error, 'EPIPE')) throw error;
  }
}
