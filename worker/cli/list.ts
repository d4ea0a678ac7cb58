import { isAbsolute } from 'node:path';
import type { MemoryBrief } from '../contract/memory.ts';
import type { Args, Result } from '../contract/requests.ts';
import { dayOf } from '../contract/wording.ts';
import { printTable } from './layout.ts';
import { withLink, type Context } from './link.ts';
import { type InProject, projectHere, storedFile } from './place.ts';
import { printJson, say } from './terminal.ts';

type Query = Args<'memories.list'>;

export interface ListOptions extends InProject, Pick<Query, 'type' | 'file' | 'since' | 'until' | 'pinned'> {
  limit: number;
  kind?: Query['kinds'];
  all?: true;
  retired?: true;
  deleted?: true;
}

const PAGE = 200;

export async function list(context: Context, options: ListOptions): Promise<void> {
  const { limit, kind: kinds, all, retired, deleted, type, file, since, until, pinned } = options;
  const standing = deleted ? 'deleted' : retired ? 'retired' : 'current';
  const found: MemoryBrief[] = [];
  const projectId = await withLink(context, 'read', async (link) => {
    const projectId = all ? undefined : await projectHere(link, options);
    const query = {
      projectId,
      kinds,
      type,
      file: file && (/^\.\.?[\\/]/.test(file) || isAbsolute(file) ? storedFile(file, options) : file),
      since,
      until,
      pinned,
      standing,
    } as const;
    // One more than is shown tells whether there are more.
    for (let cursor: string | null | undefined; cursor !== null && found.length <= limit;) {
      const page: Result<'memories.list'> = await link.ask('memories.list', {
        ...query,
        cursor,
        limit: Math.min(PAGE, limit + 1),
      });
      found.push(...page.items);
      cursor = page.next;
    }
    return projectId;
  });
  const [memories, more] = [found.slice(0, limit), found.length > limit];
  if (context.json) return printJson({ memories, more });
  if (memories.length === 0)
    return say(`No memory fits${projectId ? ' in this project. --all looks in every project' : ''}.`);
  printTable(
    ['ID', 'TYPE', 'DATE', 'PROJECT', 'TITLE'],
    memories.map(({ id, kind, type, pinned, at, project, title }) => [
      String(id),
      `${type ?? kind}${pinned ? ', pinned' : ''}`,
      dayOf(at),
      project,
      title,
    ]),
  );
  if (more && process.stdout.isTTY) say(`These are the latest ${limit}. --limit shows more.`);
}
