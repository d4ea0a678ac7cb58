import { createReadStream, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Args, Result } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { leftOutLines, plural, size } from '../contract/wording.ts';
import { hasCode } from '../core/files.ts';
import { gitUserName } from '../core/git-user.ts';
import { memoryIdOf } from './ids.ts';
import { withLink, type Context } from './link.ts';
import { type InProject, namedProject, noProjectHere, projectHere } from './place.ts';
import { EXIT, Misuse, print, printJson, say, stopSignal } from './terminal.ts';

export interface ExportOptions extends InProject {
  format?: Args<'export'>['format'];
  share?: boolean;
  by?: string;
  force?: boolean;
}

type Write = (path: string) => Promise<Result<'export'>>;

export async function exportTo(context: Context, file: string, ids: string[], options: ExportOptions): Promise<void> {
  const memoryIds = ids.length > 0 ? ids.map(memoryIdOf) : undefined;
  const shared = Boolean(options.share || memoryIds);
  if (shared && options.format === 'jsonl') throw new Misuse('Shared memories are Markdown. Leave out --format.');
  const format = shared ? 'shared' : (options.format ?? (/\.(md|markdown)$/i.test(file) ? 'markdown' : 'jsonl'));
  const path = resolve(file);
  if (file === '-' && context.json) throw new Refusal('--json needs a file, since both would go to standard output.');
  if (file !== '-' && !options.force && existsSync(path))
    throw new Refusal(`${path} exists. Add --force to replace it.`);

  await withLink(context, 'read', async (link) => {
    // Exit handlers remove what is half written, and a signal alone would not run them.
    stopSignal().addEventListener('abort', () => process.exit(EXIT.interrupted));
    const projectId = await (shared ? projectHere : namedProject)(link, options);
    if (shared && !memoryIds && projectId === undefined) throw noProjectHere();
    const by = shared ? (options.by ?? (await gitUserName())) : undefined;
    const write: Write = async (to) => {
      const result = await link.ask('export', { path: to, format, projectId, memoryIds, by });
      leftOutLines(result.leftOut).forEach(say);
      return result;
    };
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
