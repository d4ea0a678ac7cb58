import { Refusal } from '../contract/rpc.ts';
import type { ToolCall } from '../contract/tools.ts';
import type { Core } from '../core/core.ts';
import { safeForAgent } from '../privacy/redaction-owed.ts';
import { wrap } from '../recall/render.ts';
import type { Search } from '../search/search.ts';
import { identify } from './caller.ts';
import { getObservations } from './get-observations.ts';
import { recapTool } from './recap.ts';
import { keepReceipt } from './receipt.ts';
import { remember } from './remember.ts';
import { retire } from './retire.ts';
import { searchTool } from './search.ts';
import { timeline } from './timeline.ts';
import { whyTool } from './why.ts';

export const TOOLS = [searchTool, timeline, getObservations, recapTool, whyTool, remember, retire];

/** The tool's answer, as the agent gets it. */
export async function callTool(core: Core, search: Search, { name, args, meta, client }: ToolCall): Promise<string> {
  const tool = TOOLS.find((one) => one.name === name);
  if (!tool) throw new Refusal(`The Cairn that is running has no tool called ${name}. Restart Cairn and the agent.`);
  const call = { core, search, caller: identify(core, meta, client) };
  const answer = await tool.run(call, args);
  if (tool.readOnly) await keepReceipt(call, name, answer);
  return wrap(safeForAgent(core, answer));
}
