/** What a sentence settles on and what it gives up, in lower case. At least one of the two is named. */
export interface Choice {
  chosen?: string;
  dropped?: string;
  /** What the choice is for, as in "for dates". */
  purpose?: string;
}

const KIND = '(?:library|lib|package|framework|module|crate|gem|client|database)';
const NO_NAME =
  '(?:the|an?(?= (?!with|for|to|in|as|instead|over|and|because)\\w)|it|its|this|that|these|those|them|one|my|our|your|some|all|both|what|whatever|which|here|there|option|main|master|branch|\\d+|of|to|in|for|with)(?![\\w.@/-]*\\w)';
const NAME = `(?:(?:the )?${KIND} |the (?=\\S+ ${KIND}))?(?!${NO_NAME})[\`"']?([\\w@][\\w@/.+#-]{0,60}(?<!\\.)(?: (?:query|router|toolkit|native|actions|compose|css|\\d+))?)[\`"']?(?: ${KIND})?`;
const ENDS =
  '(?=$|[,;:!)]|\\.(?: |$)| (?:[-–—(]|(?:for|in|as|to|on|when|because|since|so|instead|rather|over|not|and|from now|with|everywhere|here|now|only|again|any ?more|going|across|throughout)\\b))';
const OPENS =
  "(?:^|[,:;] )(?:(?:i|we|you)(?:['’](?:ll|ve|re|d))? )?(?:(?:should|will|must|have|are|always|only|now|just|please|let['’]?s|decided to|agreed to|want to|going to) )*";
const PICK =
  '(?:us(?:e|ing)|go(?:ing)? with|went with|cho(?:o)?se|pick(?:ed)?|adopt(?:ed)?|prefer|stick with|opted for|decided on|settled on|standardi[sz]e on|(?:switch(?:ed|ing)?|migrated?)(?: back| over)? to)';

function pattern(source: string): RegExp {
  return new RegExp(source, 'i');
}

const SWAPS = [
  pattern(
    `${OPENS}(?:replac(?:e|ed|ing)|swap(?:ped)?(?: out)?|drop(?:ped)?) ${NAME} (?:with|by|for|in favou?r of) ${NAME}${ENDS}`,
  ),
  pattern(`${OPENS}(?:switch(?:ed|ing)?|migrat(?:e|ed|ing))(?: [\\w-]+){0,3} from ${NAME} to ${NAME}${ENDS}`),
  pattern(`${OPENS}moved?(?: away)? from ${NAME} to ${NAME}${ENDS}`),
  pattern(`^(?:ersetze|reemplaza|sustituye|remplace|substitua|замени) ${NAME} (?:durch|por|con|par|на) ${NAME}`),
  /([\w@/.-]{1,40}) ?(?:替换[为成]|换成|を) ?([\w@/.-]{1,40})(?: ?に(?:置き換え|変更|移行)|(?<!を ?[\w@/.-]{1,40}))/,
];
const PICKS = [
  pattern(`${OPENS}${PICK} ${NAME}${ENDS}`),
  pattern(
    `^(?:verwende|benutze|nutze|usa|utiliza|utilise|используй) (?:immer |siempre |toujours )?${NAME}(?=$|[.,]| (?:für|para|pour|для|statt|en vez|au lieu|вместо))`,
  ),
  /^(?:请|我们)?使用 ?([\w@/.-]{0,40}\w)|([\w@/.-]{1,40}) ?を使(?:って|う|い)/,
];
const RIVAL = pattern(
  `(?:instead of|rather than|\\bover|, not|and not|, never|\\bstatt|en vez de|au lieu de|вместо) (?:using )?${NAME}`,
);
const BAN = pattern(`${OPENS}(?:(?:don['’]?t|do not|never|no longer) use|stop using|avoid(?: using)?) ${NAME}${ENDS}`);
const PURPOSE =
  /\b(?:for|as) (?:the |our |all |an? )?(?!now\b|this\b|that\b)([\w-]{1,40}(?: (?!because|since|instead|rather|in\b|from|so\b|and\b|over\b|not\b)[\w-]{1,40})?)/i;
const CUE =
  /us[ea]|using|with|cho|pick|adopt|prefer|opted|decided|settled|standardi|switch|migrat|replac|swap|drop|move|avoid|ersetz|empla|ubstit|ustit|verwend|nutze|utili|[^ -\u024f]/i;
/** Telling the agent how to look something up settles nothing about the project. */
const ERRAND =
  /\bto (?:find|check|search|look|see|give|show|list|read|get|explore|investigate|debug|verify|review|inspect)\b|\b(?:sub-?agents?|ultrathink)\b|[?？]$/i;

export function choiceOf(sentence: string): Choice | undefined {
  if (sentence.length > 400 || !CUE.test(sentence) || ERRAND.test(sentence)) return undefined;
  const swap = firstMatch(SWAPS, sentence);
  const pick = swap ? undefined : firstMatch(PICKS, sentence);
  const ban = swap ? undefined : BAN.exec(sentence);
  const match = swap ?? pick ?? ban;
  if (!match) return undefined;
  const rest = sentence.slice(match.index + match[0].length);
  return {
    chosen: nameOf(swap?.[2] ?? pick?.[1] ?? pick?.[2]),
    dropped: nameOf(swap?.[1] ?? ban?.[1] ?? RIVAL.exec(rest)?.[1]),
    purpose: PURPOSE.exec(rest.split(/[,;:]| because | since /, 1)[0] ?? '')?.[1]?.toLowerCase(),
  };
}

/** Two choices about one thing share one of these, which is how the audit's shortlist brings them together. */
export function conceptsOf({ chosen, dropped, purpose }: Choice): string[] {
  return [chosen, dropped, purpose].filter((concept) => concept !== undefined);
}

function firstMatch(patterns: RegExp[], sentence: string): RegExpExecArray | undefined {
  for (const candidate of patterns) {
    const match = candidate.exec(sentence);
    if (match) return match;
  }
  return undefined;
}

function nameOf(name: string | undefined): string | undefined {
  return name?.toLowerCase().replace(/\.js$/, '');
}
