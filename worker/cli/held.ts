// `cairn held`: the turns for which Cairn may have been switched off.
import { heldNote, heldStillNote, localTime, plural, WHY_HELD } from '../contract/wording.ts';
import type { HeldConversation } from '../contract/activity.ts';
import { Refusal } from '../contract/rpc.ts';
import { printTable } from './layout.ts';
import { withLink, type Context } from './link.ts';
import { print, printJson, say } from './terminal.ts';

export interface HeldOptions {
  takeIn?: true;
  keepOut?: true;
}

export async function held(context: Context, ids: string[], { takeIn, keepOut }: HeldOptions): Promise<void> {
  await withLink(context, takeIn ? 'import' : 'read', async ({ ask }) => {
    const conversations = named(await ask('held.list', {}), ids);
    const sessionIds = conversations.map(({ sessionId }) => sessionId);
    if (takeIn) {
      const { taken, left } = await ask('held.takeIn', { sessionIds });
      if (context.json) printJson({ taken, left });
      else print(`Took in ${plural(taken, 'turn')}.`);
      if (left > 0) throw new Refusal(heldStillNote(left));
    } else if (keepOut) {
      const keptOut = await ask('held.keepOut', { sessionIds });
      if (context.json) printJson({ keptOut });
      else print(`Kept out ${plural(keptOut, 'turn')} for good.`);
    } else if (context.json) printJson(conversations);
    else list(conversations);
  });
}

export function heldHint(turns: number): string {
  return `${heldNote(turns)} \`cairn held\` says why, and lets you decide.`;
}

/** All of them if no id is given. The start of an id is enough. */
function named(conversations: HeldConversation[], ids: string[]): HeldConversation[] {
  if (ids.length === 0) return conversations;
  return ids.map((id) => {
    const [match, another] = conversations.filter(({ sessionId }) => sessionId.startsWith(id));
    if (match && !another) return match;
    throw new Refusal(`"${id}" is not the id of one conversation that \`cairn held\` lists.`);
  });
}

function list(conversations: HeldConversation[]): void {
  if (conversations.length === 0) return say('No turn is held out.');
  printTable(
    ['CONVERSATION', 'TURNS', 'FROM', 'PROJECT'],
    conversations.map(({ sessionId, turns, firstAt, project }) => [
      sessionId,
      String(turns),
      localTime(firstAt),
      project,
    ]),
  );
  say(`\n${heldNote(conversations.reduce((sum, { turns }) => sum + turns, 0))} ${WHY_HELD}`);
  say('Add --take-in or --keep-out, for all of these conversations or for the ones that you name.');
}
