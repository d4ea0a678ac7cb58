import { isDeepStrictEqual } from 'node:util';

/** A string, with the colon after it if it is a key, or a number. */
const SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.eE+-]*/g;

/** A missing or blank file counts as an empty object. */
export function jsonOf(text: string | undefined): unknown {
  return JSON.parse(text?.trim() || '{}');
}

/** The JSON text with its keys and spacing, and a numbered slot in the place of each string and number. */
export function layoutOf(json: string): string {
  let slots = 0;
  return json.replace(SCALAR, (scalar, colon?: string) => (colon ? scalar : String(slots++)));
}

/** The value written in that layout, or undefined if it has another shape. */
export function inLayout(layout: string, value: unknown): string | undefined {
  const slots = new Map<number, unknown>();
  const fill = (shape: unknown, part: unknown): void => {
    if (typeof shape === 'number') slots.set(shape, part);
    else if (shape instanceof Object && part instanceof Object)
      for (const [key, inner] of Object.entries(shape)) fill(inner, Reflect.get(part, key));
  };
  fill(jsonOf(layout), value);
  const text = layout.replace(SCALAR, (slot, colon?: string) =>
    colon ? slot : JSON.stringify(slots.get(Number(slot)) ?? null),
  );
  return isDeepStrictEqual(jsonOf(text), value) ? text : undefined;
}
