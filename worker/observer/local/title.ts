import { win32 } from 'node:path';
import { listOf, oneLine } from '../../text/text.ts';
import type { Deeds } from './deeds.ts';
import { isQuestion, leadsIn, sentencesOf, type Statement, titleOf } from './prose.ts';
import type { Reply } from './reply.ts';
import { isVague, type Request } from './request.ts';

const SPEAKER = /^(?:i|we)(?:['’]ve| have)? (?:(?:successfully|now|just|also) )*|^successfully /i;
const DEED = /^(?:\w{2,}ed|made|built|wrote|rewrote|set|split|put|took|kept)\b (?!on\b|to\b)/i;
const DANGLES = /(?: so that it now| (?:by|to|with|that|covering|as follows|the following\b.*))?[:：]$/;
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
      .filter((text) => !leadsIn(text) || text.length > 40);
  const sentences = said('sentence');
  const asked = isQuestion(request.headline) ? [] : [request.headline];
  const candidates =
    files.length > 0
      ? [
          ...sentences.filter((text) => DEED.test(text)),
          ...asked,
          ...said('item').filter((text) => DEED.test(text)),
          ...sentences,
          request.headline,
        ]
      : [request.headline, ...sentences];
  const best = candidates.find((text) => text && !isVague(text));
  const names = listOf([...new Set(files.map((path) => win32.basename(path)))], 2);
  if (!best)
    return (
      titleOf(names ? `Changed ${names}` : request.headline || (sentences[0] ?? facts[0] ?? failing[0] ?? '')) ||
      'Untitled turn'
    );
  const title = titleOf(best.replace(DANGLES, ''));
  return names && title.length < 60 && !NAMES_CODE.test(title) ? `${title} (${oneLine(names, 60)})` : title;
}
