import { sawExcluded } from '../conversations/agent-words.ts';
import type { Origin } from '../conversations/origin.ts';
import { delegationResult, REPORT_HEADING, rewriteResult } from '../conversations/reports.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { keepTitlesOut } from '../privacy/marks.ts';
import { cleanText, KEEP } from '../text/clean.ts';
import { trim } from '../text/text.ts';
import { leaveAgentWordsOut } from './agent-words.ts';

/**
 * The call that starts a subagent in the background returns at once, and the report comes in a later turn. It takes the
 * place of that call's result, where the report of any other subagent is. One that is resumed adds to its report.
 */
export function ingestReport(
  core: Core,
  turn: StoredTurn,
  { sessionId, cwd }: Origin,
  toolUseId: string,
  report: string,
  at: number,
): void {
  const result = delegationResult(core.db, sessionId, toolUseId);
  if (!result) return;
  if (sawExcluded(core.db, result.turnId) || isKeptOut(core, { output: { output: report, cwd } }))
    return leaveAgentWordsOut(core, turn, { at });
  if (isKeptOut(core, { capturedAt: at })) return keepTitlesOut(core.db, sessionId);
  const text = cleanText(core.settings, report, KEEP.output).trim();
  const earlier = result.body.startsWith(REPORT_HEADING) ? `${result.body}\n\n` : REPORT_HEADING;
  if (text && !earlier.includes(text)) rewriteResult(core, result.id, trim(earlier + text, 2 * KEEP.output));
}
