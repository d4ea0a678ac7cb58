import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statIfAny } from '../../core/files.ts';
import type { Naming } from '../kit/titles.ts';

/** The event log leaves out a change of title. Only the file beside it has that, and it may be half written. */
export async function titleInWorkspace(events: string): Promise<Naming | undefined> {
  const path = join(dirname(events), 'workspace.yaml');
  if (!statIfAny(path)?.isFile()) return undefined;
  // In the bundle, a CommonJS library that is imported late has only a default export.
  const { default: yaml } = await import('yaml');
  const workspace = yaml.parseDocument(await readFile(path, 'utf8'));
  const text = workspace.get('name') ?? workspace.get('summary');
  if (workspace.errors.length > 0 || typeof text !== 'string') return undefined;
  return { text, chosen: workspace.get('user_named') === true };
}
