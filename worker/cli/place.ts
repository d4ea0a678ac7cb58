// Which project and files a command means.
import { resolve } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { locate, projectPath } from '../projects/projects.ts';
import type { Link } from './link.ts';

export interface InProject {
  /** A name or an absolute path. */
  project?: string;
}

/** Undefined, which means all of them, unless `--project` is given. */
export async function namedProject({ ask }: Link, { project }: InProject): Promise<number | undefined> {
  if (project === undefined) return undefined;
  return ask('projects.find', { project }).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal(`${error.message}\n\`cairn projects\` lists the projects.`) : error;
  });
}

/** That of `--project`, or else of the working folder. Undefined if nothing is stored of that. */
export async function projectHere(link: Link, options: InProject): Promise<number | undefined> {
  return (await namedProject(link, options)) ?? (await link.ask('projects.at', { folder: process.cwd() })) ?? undefined;
}

export function noProjectHere(): Refusal {
  return new Refusal(
    `Nothing is stored for ${process.cwd()}. Name a project with --project; \`cairn projects\` lists them.`,
  );
}

/** A file as the store names it, from the top of the working tree. With `--project`, it is taken as typed. */
export function storedFile(file: string, { project }: InProject): string {
  return project === undefined ? projectPath(locate(process.cwd()).root, resolve(file)) : file;
}
