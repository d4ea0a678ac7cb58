import type { Page } from '../contract/activity.ts';

/** Joins the conditions whose named parameter has a value, so that each combination gets its own query plan. */
export function given<Filter extends object>(filter: Filter, conditions: { [Name in keyof Filter]?: string }): string {
  const names = Object.keys(conditions) as (keyof Filter)[];
  return names.flatMap((name) => (filter[name] === undefined ? [] : [conditions[name]])).join(' AND ') || 'true';
}

export function pageOf<Item>(items: Item[], limit: number, cursorOf: (last: Item) => string | number): Page<Item> {
  const last = items[limit - 1];
  return { items, next: last === undefined ? null : String(cursorOf(last)) };
}
