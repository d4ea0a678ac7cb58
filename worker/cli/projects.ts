import { Refusal } from '../contract/rpc.ts';
import { plural } from '../contract/wording.ts';
import { withLink, type Context } from './link.ts';
import { ask as askUser, canAsk, print, printJson, say } from './terminal.ts';

export async function listProjects(context: Context): Promise<void> {
  const projects = await withLink(context, 'read', ({ ask }) => ask('projects.list', {}));
  if (context.json) return printJson({ projects });
  if (projects.length === 0) say('There is no project yet.');
  for (const { id, name, path, otherFolders, memories, excluded } of projects) {
    const about = [`#${id}`, plural(memories, 'memory', 'memories'), ...(excluded ? ['excluded'] : [])];
    print({ text: name, style: 'bold' }, '  ', { text: about.join(' · '), style: 'dim' });
    for (const folder of [path ?? [], otherFolders].flat()) print(`  ${folder}`);
  }
}

export async function renameProject(context: Context, project: string, name: string): Promise<void> {
  const id = await withLink(context, 'read', async ({ ask }) => {
    const found = await ask('projects.find', { project });
    await ask('projects.rename', { id: found, name });
    return found;
  });
  if (context.json) printJson({ id, name });
  else print(`Renamed to ${name}.`);
}

export async function mergeProjects(context: Context, given: [from: string, into: string], yes = false): Promise<void> {
  await withLink(context, 'import', async ({ ask }) => {
    const from = await ask('projects.find', { project: given[0] });
    const into = await ask('projects.find', { project: given[1] });
    if (from === into) throw new Refusal('These are one project already.');
    const what = `${given[0]} into ${given[1]}`;
    if (!yes && !canAsk()) throw new Refusal('Merging cannot be undone. Add --yes to go ahead.');
    if (!yes && (await askUser(`Merge ${what}? It cannot be undone. [y/N] `)) !== 'y')
      return say('Nothing was merged.');
    await ask('projects.merge', { from, into });
    if (context.json) printJson({ from, into });
    else print(`Merged ${what}.`);
  });
}
