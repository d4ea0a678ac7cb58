import { rulesInForce } from '../memory/rules.ts';
import { branchWork } from './branch-work.ts';
import { memoryItems, type Proposal, RULES, type Scene } from './items.ts';
import type { Item } from './render.ts';
import { usualCommands } from './usual-commands.ts';

/** Apart from rules and pinned memories. What is not given here stays free for its own moment. */
export const START_CHARACTERS = 2000;
const PINNED = 60;

export const GUIDANCE = `Cairn is your memory across conversations. When the user states a lasting rule, save it with Cairn's remember, with their exact words as quote; also save a decision with its reason, and a dead end.
If one is reversed, pass its id as replaces, or call retire. Save nothing that holds only for the task at hand.`;

export function* startItems(scene: Scene): Generator<Item> {
  const standing = [...ruleProposals(scene), ...pinnedProposals(scene)];
  yield* memoryItems(scene, standing, { again: true });
  yield* usualCommands(scene);
  const work = branchWork(
    scene,
    standing.map(({ id }) => id),
  );
  yield* memoryItems(scene, work, { again: true });
}

export function ruleProposals({ core, projectId }: Scene): Proposal[] {
  return rulesInForce(core.db, projectId).map((id) => ({ id, heading: RULES, why: 'A rule of yours', standing: true }));
}

export function pinnedProposals({ core, projectId }: Scene): Proposal[] {
  return core.db
    .values<number>(
      `SELECT id FROM memories INDEXED BY memories_pinned WHERE project_id = ? AND pinned AND current ORDER BY at DESC LIMIT ${PINNED}`,
      projectId ?? null,
    )
    .map((id) => ({ id, heading: 'Pinned', why: 'Pinned', standing: true }));
}
