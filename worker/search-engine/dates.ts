const DAY = 86_400_000;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH = MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|');
const WRITTEN = new RegExp(
  String.raw`\b(?:(?<before>\d\d?)(?:st|nd|rd|th)? (?:of )?|(?<cue>in|of|on|since|during|last|early|late|mid)[ -])?(?<month>${MONTH})\b` +
    String.raw`(?: (?<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?<year>20\d\d)\b)?`,
  'gi',
);
const NUMERIC = /\b(20\d\d)-(\d\d)(?:-(\d\d))?\b/;
/** A date without a year stands for that date in each of the last so many years. */
const YEARS_BACK = 10;

/** The tokens that a document has for its day and month, in UTC. No word can be one. */
export function dateTokens(at: number): [day: string, month: string] {
  const date = new Date(at);
  const month = `${date.getUTCFullYear()}·${date.getUTCMonth() + 1}`;
  return [`§${month}·${date.getUTCDate()}`, `§${month}`];
}

/**
 * The first date that a text names, as lists of tokens from the narrowest period to the widest.
 * What happened on a day is often told of in the week that follows.
 */
export function periodsIn(text: string, now: number): string[][] {
  const days = (starts: number[], count: number): string[] => [
    ...new Set(
      starts.flatMap((start) =>
        Array.from({ length: count }, (_, day) => [start + day * DAY, start + (day + 1) * DAY - 1]).flatMap((ends) =>
          ends.map((at) => dateTokens(at)[0]),
        ),
      ),
    ),
  ];
  const today = new Date(now).setHours(0, 0, 0, 0);
  if (/\byesterday\b/i.test(text)) return [days([today - DAY], 1)];
  if (/\blast week\b/i.test(text)) return [days([today - 13 * DAY], 14)];

  const date = dateIn(text);
  if (!date) return [];
  const { year, month, day } = date;
  const years = year ? [year] : Array.from({ length: YEARS_BACK }, (_, back) => new Date(now).getFullYear() - back);
  const months = years.map((each) => dateTokens(Date.UTC(each, month))[1]);
  if (!day) return [months];
  const starts = years.map((each) => new Date(each, month, day).getTime());
  return [days(starts, 1), days(starts, 8), months];
}

/** A missing year or day is 0. "May" alone is as likely a verb, so a month needs a number or a cue beside it. */
function dateIn(text: string): { year: number; month: number; day: number } | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric) return { year: Number(numeric[1]), month: Number(numeric[2]) - 1, day: Number(numeric[3] ?? 0) };
  for (const { groups: { before, cue, month = '', after, year } = {} } of text.matchAll(WRITTEN)) {
    if (!(before ?? cue ?? after ?? year)) continue;
    const index = MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
    return { year: Number(year ?? 0), month: index, day: Number(before ?? after ?? 0) };
  }
  return undefined;
}
