// `cairn context`, `recap` and `why`.
import { dirname, isAbsolute, resolve } from 'node:path';
import { recapLines } from '../contract/recap-text.ts';
import { whyLines } from '../contract/why-text.ts';
import { plural } from '../contract/wording.ts';
import { statIfAny } from '../core/files.ts';
import { printLines } from './layout.ts';
import { withLink, type Context } from './link.ts';
import { namedProject, noProjectHere, projectHere, type InProject } from './place.ts';
import { Misuse, print, printJson, say } from './terminal.ts';

export interface ContextOptions extends InProject {
  prompt?: string;
  file?: string;
}

export interface RecapOptions extends InProject {
  since?: number;
  until?: number;
  full?: true;
}

export interface WhyOptions extends InProject {
  limit: number;
}

export async function showContext(context: Context, options: ContextOptions): Promise<void> {
  const { prompt, file, project = process.cwd() } = options;
  const cwd = isAbsolute(project) && statIfAny(project) ? project : undefined;
  const told = await withLink(context, 'read', async (link) =>
    link.ask('recall.preview', { projectId: await projectHere(link, options), cwd, prompt, file }),
  );
  if (context.json) return printJson(told);
  if (!told.text) return say('An agent would be told nothing.');
  print(told.text);
  if (process.stdout.isTTY) say(`About ${plural(told.tokens, 'token')}.`);
}

export async function recap(context: Context, options: RecapOptions): Promise<void> {
  const { since, until, full } = options;
  if ((since ?? 0) > (until ?? Date.now())) throw new Misuse('--since must not be after --until, or in the future.');
  const answer = await withLink(context, 'read', async (link) =>
    link.ask('recap', { projectId: await namedProject(link, options), since, until, full }),
  );
  if (context.json) printJson(answer);
  else printLines(recapLines(answer));
}

export async function why(context: Context, path: string, options: WhyOptions): Promise<void> {
  const story = await withLink(context, 'read', async (link) => {
    const { limit } = options;
    const named = await namedProject(link, options);
    if (named !== undefined) return link.ask('why', { projectId: named, path, limit });
    const projectId =
      (await link.ask('projects.at', { folder: dirname(resolve(path)) })) ?? (await projectHere(link, {}));
    if (projectId === undefined) throw noProjectHere();
    return link.ask('why', { projectId, path, limit, cwd: process.cwd() });
  });
  if (context.json) printJson(story);
  else printLines(whyLines(story));
}
