import { WORDS_LEFT_OUT } from '../../conversations/agent-words.ts';
import { skipsCheck } from '../../tool-calls/commands.ts';
import { capitalized, isQuestion, leadsIn, statementsOf, type Statement } from './prose.ts';

const CHEER =
  /^(?:(?:perfect|excellent|great(?: question| news)?|awesome|good(?: point| catch| question| news)?|(?:all )?done|ok(?:ay)?|sure|got it|understood|noted|will do|all set|alright|hello|hi|you['’]re (?:absolutely )?(?:right|welcome))(?:[.!,:]+ *| [-–—] |$))+/i;
const CHATTER =
  /^(?:here(?:['’]s| is| are) (?:what|how|a (?:quick |brief )?summary|the summary)|let me |feel free|is there anything|how can i|what would you like|hope |i apologi[sz]e|sorry|\[… \d)/i;
/** Says only that the checks passed or the work is done, which the turn's facts say more surely. */
const ALL_WELL =
  /^(?:(?:all|the|now|and|both|is|are|still|with|no|\d+|unit|integration|tests?|lint(?:er|ing)?|build|checks?|changes?|fix|implementation|refactoring|everything|issues|pass(?:es|ed|ing)?|clean|green|succeeds|compiles|complete|fixed|done|successfully)\b[ ,.!]*)+$/i;
const EMPTY_HEADING =
  /^(?:the )?(?:summary|changes?|what (?:i|was)|files?|results?|overview|details)\b.{0,22}$|(?:!|\bcomplete)$/i;
const SALES_HEADING =
  /^(?:key )?(?:benefits|advantages|test(?:ing)? (?:it|checklist)|try it|(?:how )?to test|why this is better)/i;
const NEXT_HEADING =
  /^(?:(?:suggested|recommended|possible) )?(?:next(?: steps?)?\b|to-?dos?\b|remaining|still (?:to do|open)|follow[- ]?ups?|open (?:items|questions)|what['’]s (?:left|next)|not (?:yet )?done|nächste schritte|próximos pas|siguientes pasos|prochaines étapes|следующие шаги|下一步|后续|次のステップ|다음 단계)|\b(?:need to address|remains? to|left to do)\b.*:$/i;
const NEXT_STEP =
  /^(?:next(?: steps?)?[,:]|the next step|to-?do:|remaining:|follow-up:|als nächstes|el siguiente paso|下一步|次は)|\b(?:still (?:needs?|ha(?:s|ve) to|fails?|failing|to do)|(?:may|might|will|['’]ll)(?: also| still)? need|remains? to be|not yet|ha(?:ve|s)(?:n['’]t| not) (?:yet|been)|left to do|you should (?:also|now)|a separate(?:, \w+)? task)\b/i;
const OFFER =
  /^(?:would you like (?:me )?to|(?:do you )?want me to|shall i|should i) (?!.*\b(?:that|this|these|it|anything|any)\b)/i;

/** The agent's last reply, sorted by what each part is good for. */
export interface Reply {
  /** What it did or found. */
  account: Statement[];
  nextSteps: string[];
}

export function readReply(markdown: string): Reply {
  const reply: Reply = { account: [], nextSteps: [] };
  if (markdown === WORDS_LEFT_OUT) return reply;
  let section: 'account' | 'next' | 'sales' = 'account';
  let listed = false;
  for (const statement of statementsOf(markdown)) {
    const { kind } = statement;
    const text = kind === 'sentence' ? statement.text.replace(CHEER, '') : statement.text;
    // Repeated to a later agent, a way around a check would read as advice.
    if (!text || skipsCheck(text)) continue;
    if (kind === 'heading' || (kind === 'sentence' && (listed || leadsIn(text)))) {
      const opens = kind === 'heading' || leadsIn(text);
      section = opens && NEXT_HEADING.test(text) ? 'next' : opens && SALES_HEADING.test(text) ? 'sales' : 'account';
      listed = false;
      if (section !== 'account' || (opens && EMPTY_HEADING.test(text))) continue;
    }
    listed ||= kind === 'item';
    if (CHATTER.test(text) || ALL_WELL.test(text)) continue;
    if (isQuestion(text) && kind === 'sentence') {
      if (OFFER.test(text)) reply.nextSteps.push(`Offered: ${text.replace(OFFER, '').slice(0, -1)}`);
    } else if (section === 'next') reply.nextSteps.push(text);
    else if (section === 'account') {
      const isNext = kind !== 'heading' && !leadsIn(text) && NEXT_STEP.test(text);
      if (isNext) reply.nextSteps.push(text);
      if (!isNext || reply.account.length === 0)
        reply.account.push({ kind, text: text === statement.text ? text : capitalized(text) });
    }
  }
  return reply;
}
