import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as greek } from '@orama/stemmers/greek';
import { stemmer as hindi } from '@orama/stemmers/indian';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';
import { stemmer as turkish } from '@orama/stemmers/turkish';

type Stemmer = (lowerCase: string) => string;

/** A language that shares its script with English, so that a word alone seldom tells which of the two it is. */
interface Language {
  stemmer: Stemmer;
  /** Its letters that English lacks. */
  letters: RegExp;
  /** Its commonest small words. Published lists will not do: they hold words of English and of code, such as "var". */
  smallWords: string;
}

const LANGUAGES: Language[] = [
  {
    stemmer: german,
    letters: /[äöüß]/,
    smallWords: `aber auch auf aus bei beim das dass dem den der des die ein eine einem einen einer für haben hat ich im ist
      kein keine mit nach nicht noch nur oder sich sie sind und vom von vor warum welche wenn werden wie wir wird wurde zu zum zur`,
  },
  {
    stemmer: french,
    letters: /[àâçéèêëîïôœùû]/,
    smallWords: `à au aux avec avons ce ces cette dans de des du en est et été il je la le les mais ne nous ou par pas pour
      pourquoi quand que quel quelle qui se sont sur un une vous`,
  },
  {
    stemmer: spanish,
    letters: /[áéíñóúü]/,
    smallWords: `al como cómo con cuál cuando de del el en es esta está este fue hay hemos la las lo los para pero por porque
      que qué se sobre su sus un una y`,
  },
  {
    // Snowball leaves the nasal plurals apart from their singulars.
    stemmer: (word) =>
      portuguese(
        word
          .replace(/[õoã]es$/, 'ão')
          .replace(/coes$|cao$/, 'ção')
          .replace(/ns$/, 'm'),
      ),
    letters: /[àáâãçéêíóôõú]/,
    smallWords: `ao com como da das de dos é em está foi mas na não nas nos o os para pela pelo por porque qual quando que
      são se sem um uma`,
  },
  {
    stemmer: italian,
    letters: /[àèéìòù]/,
    smallWords: `abbiamo al alla che con da dei del della delle di è gli ha il la le lo ma nel nella non perché quale quando
      questa questo si sono su sul sulla un una`,
  },
  {
    stemmer: dutch,
    letters: /[ëï]/,
    smallWords: `aan als bij dat de deze die dit een en geen hebben heeft het hoe ik maar naar niet om ook op te uit van voor
      waarom welke wij worden wordt zijn`,
  },
  {
    stemmer: swedish,
    letters: /[åäö]/,
    smallWords:
      'att av är den det eller en ett för från har hur inte jag kan med när och om på ska som varför vi vilken',
  },
  {
    stemmer: turkish,
    letters: /[çğıöşü]/,
    smallWords: 'ama bir biz bu çok daha değil gibi hangi için ile nasıl neden olan olarak sonra ve veya yok',
  },
];

const ASCII = /^[ -~]*$/;
const OTHER_SCRIPTS: [RegExp, Stemmer][] = [
  [/^\p{sc=Cyrillic}+$/u, (word) => russian(word.replaceAll('ё', 'е'))],
  [/^\p{sc=Greek}+$/u, greek],
  [/^\p{sc=Devanagari}+$/u, hindi],
];

/** Some of those languages, with a bit for each. */
export type Languages = number;
export const ALL_LANGUAGES: Languages = 2 ** LANGUAGES.length - 1;

const SMALL_WORDS = new Map<string, Languages>();
for (const [bit, { smallWords }] of LANGUAGES.entries())
  for (const word of smallWords.split(/\s+/)) SMALL_WORDS.set(word, (SMALL_WORDS.get(word) ?? 0) | (1 << bit));

/** The languages in which this says nothing of a text's subject. */
export function smallWordOf(lowerCase: string): Languages {
  return SMALL_WORDS.get(lowerCase) ?? 0;
}

/** The languages that have a letter of this word which English lacks. */
export function spelledLike(lowerCase: string): Languages {
  if (ASCII.test(lowerCase)) return 0;
  return LANGUAGES.reduce((found, { letters }, bit) => found | (Number(letters.test(lowerCase)) << bit), 0);
}

/** Of these signs, one for each word, the languages that have the most. None if that is fewer than `least`. */
export function commonest(signs: Languages[], least: number): Languages {
  const counts = LANGUAGES.map((_, bit) => signs.filter((sign) => sign & (1 << bit)).length);
  const most = Math.max(least, ...counts);
  return counts.reduce((found, count, bit) => found | (Number(count === most) << bit), 0);
}

export function stemsIn(languages: Languages, lowerCase: string): string[] {
  return LANGUAGES.filter((_, bit) => languages & (1 << bit)).map(({ stemmer }) => stemmer(lowerCase));
}

/** For a script of its own, which tells the language. Other words stay as they are. */
export function stemByScript(lowerCase: string): string {
  if (ASCII.test(lowerCase)) return lowerCase;
  return OTHER_SCRIPTS.find(([script]) => script.test(lowerCase))?.[1](lowerCase) || lowerCase;
}
