import type { Injection } from '../contract/recall.ts';
import type { Parsed } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { getMemory } from '../memory/read.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { getProject, locate } from '../projects/projects.ts';
import { estimateTokens } from '../text/text.ts';
import type { Recipient } from './recipient.ts';
import type { Rendered } from './render.ts';

/** Stands for a new conversation in a folder, or else at the project's top. Undefined where that is excluded. */
export function imaginedRecipient(core: Core, { projectId, cwd }: Parsed<'recall.preview'>): Recipient | undefined {
  const stored = projectId === undefined ? undefined : getProject(core.db, projectId);
  if (projectId !== undefined && !stored) throw new Refusal('That project no longer exists.');
  const place = cwd === undefined ? undefined : locate(cwd);
  if (isKeptOut(core, { projectId, project: place, folders: cwd === undefined ? [] : [cwd] })) return undefined;
  const root = place?.root ?? (stored?.path && statIfAny(stored.path) ? stored.path : '');
  const folder = cwd ?? stored?.path ?? '';
  return { sessionId: '', agent: '', agentId: '', cwd: folder, startFolder: folder, projectId, root, offRecord: true };
}

export function asInjection({ db }: Core, moments: (Rendered | undefined)[]): Injection {
  const text = moments.flatMap((rendered) => rendered?.text ?? []).join('\n');
  const memories = moments
    .flatMap((rendered) => rendered?.items ?? [])
    .flatMap(({ memoryId: id, why }) => (id ? { id, title: getMemory(db, id)?.title ?? '', why } : []));
  return { text, tokens: estimateTokens(text), memories };
}
