import { win32 } from 'node:path';
import { listOf, oneLine } from '../../text/text.ts';
import type { Deeds } from './deeds.ts';
import { isQuestion, leadsIn, PASTED_OUTPUT, sentencesOf, SIGNPOST, type Statement, titleOf } from './prose.ts';
import type { Reply } from './reply.ts';
import { isVague, type Request, TASK } from './request.ts';

const SPEAKER =
  /^(?:i|we)(?:['’]ve| have)? (?:(?:\w+ly|now|just|also) )*|^successfully |^(?:changes?|fix|`?[\w./-]+\.\w+`?)(?::| [-—]) (?=\w+ed )/i;
export const DEED = /^(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b (?!on\b|to\b)/i;
/** It names a thing, and says early on how that now is. */
const OUTCOME =
  /^(?!(?:now|it|you|both|the (?:output|warning|message|fix))\b).{4,70}\b(?:now|no longer|ha(?:s|ve) been)\b/i;
const DANGLES = /(?: so that it now| (?:by|to|with|that|covering|as follows|the following\b.*))?[:：]$/;
const NAMES_PART = /^`|^\S*\.\w|^(?:before|after|problem|root cause|\S+ \S+$)|#\d/i;
const NAMES_CODE = /\w[._/]\w|[a-z][A-Z]|\(\)/;

/** For a change, the commit says best what was done, then the agent, then the user. For an answer, the question does. */
export function titleOfTurn(request: Request, reply: Reply, { files, commits, facts, failing }: Deeds): string {
  const commit = commits.at(-1);
  if (commit) return commit.subject;
  const said = (kind: Statement['kind']): string[] =>
    reply.account
      .slice(0, 5)
      .filter((statement) => statement.kind === kind)
      .map(({ text }) => (sentencesOf(text)[0] ?? '').replace(SPEAKER, ''))
      .filter((text) => !leadsIn(text) || text.length > (DEED.test(text) ? 28 : 40));
  const sentences = said('sentence');
  const asked = isQuestion(request.headline) ? [] : [request.headline];
  // Later headings, and those in a row, are the names of parts.
  const [first, second] = reply.account.slice(reply.account[0]?.kind === 'heading' ? 0 : 1);
  const isTitled = first?.kind === 'heading' && second?.kind !== 'heading' && !SIGNPOST.test(first.text);
  const heading = isTitled && !NAMES_PART.test(first.text) ? [first.text] : [];
  const candidates =
    files.length > 0
      ? [
          ...sentences.filter((text) => DEED.test(text)),
          ...asked.filter((text) => TASK.test(text)),
          ...heading,
          ...sentences.filter((text) => OUTCOME.test(text) && !leadsIn(text)),
          ...asked,
          ...said('item').filter((text) => DEED.test(text)),
          ...sentences,
          request.headline,
        ]
      : [request.headline, ...sentences];
  const telling = candidates.filter((text) => text && !isVague(text));
  const best = telling.find((text) => DEED.test(text) || !PASTED_OUTPUT.test(text)) ?? telling[0];
  const names = listOf([...new Set(files.map((path) => win32.basename(path)))], 2);
  if (!best)
    return (
      titleOf(names ? `Changed ${names}` : request.headline || (sentences[0] ?? facts[0] ?? failing[0] ?? '')) ||
      'Untitled turn'
    );
  const title = titleOf(best.replace(DANGLES, ''));
  return names && title.length < 60 && !NAMES_CODE.test(title) ? `${title} (${oneLine(names, 60)})` : title;
}
