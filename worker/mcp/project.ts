import * as z from 'zod';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { projectsCalled } from '../projects/projects.ts';
import type { Call } from './tool.ts';

export const projectSchema = z.string().max(4096).optional();

/** To an agent, an excluded project does not exist. */
export function knownProject(core: Core, nameOrPath: string): number {
  const [id, another] = projectsCalled(core.db, nameOrPath).filter((projectId) => !isKeptOut(core, { projectId }));
  if (id === undefined) throw new Refusal(`There is no project called ${nameOrPath}.`);
  if (another !== undefined) throw new Refusal(`Several projects are called ${nameOrPath}. Pass the path of one.`);
  return id;
}

/** The project that is named, or else the caller's. Undefined for a client that works in none. */
export function projectMeant({ core, caller }: Call, nameOrPath: string | undefined): number | undefined {
  if (nameOrPath) return knownProject(core, nameOrPath);
  if (caller && caller.projectId === undefined)
    throw new Refusal('Nothing is stored for this project yet. Pass another as project.');
  return caller?.projectId;
}
