import { setAgentTitle, type AgentTitle } from '../conversations/titles.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { keyOfTitles } from '../privacy/marks.ts';
import { cleanText } from '../text/clean.ts';
import { oneLine } from '../text/text.ts';

/** Keeps what an agent calls a stored conversation, unless that could describe something that is kept out. */
export function ingestTitle(core: Core, sessionId: string, title: AgentTitle): void {
  // Time 0 is before any Forget of the conversation.
  if (isKeptOut(core, { sessionId, at: 0, keys: [keyOfTitles(sessionId)] })) return;
  const text = oneLine(cleanText(core.settings, title.text), 160);
  if (text && setAgentTitle(core.db, sessionId, { ...title, text })) core.changed('activity');
}
