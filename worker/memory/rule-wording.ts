// The one place where wording alone makes a memory. It errs towards silence: the agent saves what it misses.
import { terms } from '../search-engine/terms.ts';
import { ownWords, sentencesIn } from '../text/own-words.ts';

export interface StatedRule {
  quote: string;
  everywhere: boolean;
}

/** A longer message is a task, or holds something pasted. */
const SHORT = 400;
const END = String.raw`(?![\p{L}'’-])`;
const opening = (words: string, unspaced = '(?!)'): RegExp =>
  new RegExp(`^(?:(?:${words.trim().replace(/\|\s+/g, '|')})${END}|${unspaced})[\\s,:，：、]*`, 'iu');

const EVERYWHERE = String.raw`(?:in|for|across|on) (?:all(?: of)?(?: my| our)?|every|any(?: of my)?) (?:projects?|repos?|repositor(?:y|ies))|
  in allen(?: meinen)? projekten|in jedem projekt|en todos (?:mis|los) proyectos|dans tous (?:mes|les) projets|
  em todos os(?: meus)? projetos|in tutti i(?: miei)? progetti|во всех(?: моих)? проектах`;
const EVERYWHERE_UNSPACED = '在?(?:我的)?所有的?项目[中里]?|(?:すべて|全て)のプロジェクトで|모든 프로젝트에서';
const HOLDS_EVERYWHERE = new RegExp(`${EVERYWHERE.replace(/\|\s+/g, '|')}|${EVERYWHERE_UNSPACED}`, 'iu');
/** What may stand before the word that opens a rule. */
const RUN_UP = opening(
  `${EVERYWHERE}|(?:in|for) this (?:project|repo(?:sitory)?|codebase)|(?:a |new )?rule|note|important|one more thing|btw|by the way|
  please|pls|and|also|but|so|oh|ok(?:ay)?|no|yes|thanks|actually|bitte|und|por favor|y|et|s['’]il te pla[iî]t|пожалуйста|и`,
  `${EVERYWHERE_UNSPACED}|请|[-*•] `,
);
/** These say by themselves that what follows is to last. */
const FROM_NOW_ON = opening(
  `from now on|from here on(?: out)?|going forward|in (?:the )?future(?=,? (?:always|never|please|do|don['’]t|use) )|
  remember(?! (?:when|what|how|where|why|the|this|those|our|my)\\b)|ab (?:jetzt|sofort)|von (?:nun|jetzt) an|künftig|merke? dir|denke? daran|
  a partir de (?:ahora|agora)|de ahora en adelante|recuerda|désormais|dorénavant|[àa] partir de maintenant|souviens-toi|rappelle-toi|
  retiens|(?:de agora|daqui) (?:em diante|pra frente)|lembre-se|d['’]ora in (?:poi|avanti)|ricorda(?:ti)?|vanaf nu|voortaan|onthoud|
  od teraz|zapamiętaj|pamiętaj|отныне|впредь|с этого момента|запомни(?:те)?|відтепер|bundan (?:sonra|böyle)`,
  '从现在[起开]始?|从今以后|[以今]后(?=[，,都请不别要总一永])|记住|今後は?|これからは|覚えておいて|앞으로는?|이제부터는?|기억해',
);
/** These also open complaints, such as "Always fails on CI". Some languages put the verb first. */
const ALWAYS = opening(
  `always|never(?:,? ever)?|(?:do not|don['’]t) ever|immer(?! wieder)|nie(?:mals)?|(?:verwende|benutze?|nutze|schreibe?|mache?|führe|committe|pushe) (?:bitte )?(?:immer|nie(?:mals)?)|
  siempre|nunca|jamás|(?:usa|utiliza|escribe|ejecuta|use|utilize) (?:siempre|sempre)|toujours|(?:ne )?jamais|(?:ne |n['’])\\p{L}+ jamais|
  (?:utilise|écris|lance|exécute|fais)z? toujours|sempre|non \\p{L}+re mai|altijd|nooit|gebruik (?:altijd|nooit)|zawsze|nigdy|всегда|никогда|завжди|ніколи|her zaman|asla`,
  '始终|永远|绝不|绝对不|总是(?=使?用|要|先)|(?:常に|必ず|絶対に?)(?=.*(?:て|さい|こと|ないで|ように|な)[。！.!]*$)|(?:항상|절대로?)(?=.*(?:줘|세요|마|해|라|것)[.!]*$)',
);
const NO_ORDER = opening(
  `mind|\\p{L}+[^su\\P{L}]s(?<![aeo]s)|(?:do|go|\\p{L}+[^e\\P{L}])es(?= *(?:$|[.!]|on|in|with|when|after|the|an?|up|out|to|for|at)\\b)|(?!embed)[a-z]{2,}[^e\\P{L}]ed|[a-z]{3,}ing|seen|been|heard|had|has|got|saw|knew|thought|said|was|is|the|an?|when|if|at|on|in|there|same|good|nice|
  wenn|noch|der|die|das|dieselbe|gesehen|que|me|se(?! deve)|el|la|le|lo|o|pas|falla|falha|funciona|sale|da|dá|aparece|he|había|vu|rien|même|
  (?:не )?\\p{Script=Cyrillic}+(?:ет|ит|ют|ал|ел|ся)|когда|gdy`,
  '报错|失败|不(?:会|能用|行)',
);
const REMINDS = /\bremember to (?!.*\b(?:always|never|every|whenever)\b)/i;
const ONE_TASK =
  /\b(?:for now|right now|this time|today|tonight|just (?:here|once)|(?:in|for|during) this (?:task|one|pr|session|conversation|chat|answer|reply|run|change|review|branch)|für jetzt|diesmal|heute|por ahora|esta vez|hoy|pour l['’]instant|cette fois|por enquanto)\b|пока что|сегодня|这次|暂时|今回|이번/i;
/** After these, the words may be someone else's. */
const INTRODUCES = /[:：]\s|[:：]$|^#/m;
const MENTIONS_A_TEXT =
  /\b(?:issue|ticket|report\w*|says?|said|wrote|writes|comment|feedback|e-?mail|message|readme|following|below|translate|summari[sz]e)\b|[?？]\s*\n/i;

/** The sentences of a short, typed message that open with always, never, from now on or remember. */
export function statedRules(prompt: string): StatedRule[] {
  if (prompt.length > SHORT || prompt.startsWith('/')) return [];
  const text = ownWords(prompt);
  const rules: StatedRule[] = [];
  let before = '';
  for (const sentence of sentencesIn(text)) {
    const wording = wordingOf(sentence.text);
    const isOwn = !INTRODUCES.test(before) && (wording === 'lasting' || !MENTIONS_A_TEXT.test(before));
    const quote = prompt.slice(sentence.start, sentence.end).trim();
    // Beside a task, "remember to" is part of that task.
    const isReminder = REMINDS.test(sentence.text) && quote !== prompt.trim();
    if (wording && isOwn && !isReminder) rules.push({ quote, everywhere: holdsEverywhere(sentence.text) });
    else if (withoutRunUp(sentence.text)) before += text.slice(sentence.start, sentence.end + 1);
  }
  return rules;
}

export function holdsEverywhere(quote: string): boolean {
  return HOLDS_EVERYWHERE.test(quote);
}

function wordingOf(sentence: string): 'lasting' | 'always' | undefined {
  const start = withoutRunUp(sentence.replaceAll('**', ''));
  const lasting = FROM_NOW_ON.exec(start)?.[0];
  const always = ALWAYS.exec(start)?.[0];
  const rest = start.slice((lasting ?? always)?.length ?? start.length);
  // "Never do that again" means nothing outside its conversation.
  if (terms(rest).length === 0 || /[?？]/.test(sentence.slice(-2)) || ONE_TASK.test(sentence)) return undefined;
  return lasting ? 'lasting' : NO_ORDER.test(rest) ? undefined : 'always';
}

function withoutRunUp(sentence: string): string {
  const rest = sentence.replace(RUN_UP, '');
  return rest === sentence ? rest : withoutRunUp(rest);
}
