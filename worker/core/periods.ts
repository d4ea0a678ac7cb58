import { boundsOfDay, HOUR, startOfDay } from './clock.ts';

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

export const TIME_FORMS = 'YYYY-MM-DD, today, yesterday, a weekday, or a time ago such as 12h, 7d or 2w';

/** The first and last millisecond of what one of `TIME_FORMS` names. All but hours name a whole local day. */
export function boundsOfTime(text: string, now: number): { since: number; until: number } | undefined {
  const name = text.trim().toLowerCase();
  const [, amount, unit] = /^(\d{1,4}) ?([hdw])$/.exec(name) ?? [];
  if (unit === 'h') return { since: now - Number(amount) * HOUR, until: now - Number(amount) * HOUR };
  const weekday = WEEKDAYS.findIndex((day) => day === name || day.slice(0, 3) === name);
  const daysAgo = unit
    ? Number(amount) * (unit === 'w' ? 7 : 1)
    : weekday >= 0
      ? (new Date(now).getDay() - weekday + 7) % 7
      : ['today', 'yesterday'].indexOf(name);
  return daysAgo < 0
    ? boundsOfDay(name)
    : { since: startOfDay(now, -daysAgo), until: startOfDay(now, 1 - daysAgo) - 1 };
}
