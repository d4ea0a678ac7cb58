export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The first of these fields that holds text. */
export function field(input: Record<string, unknown>, ...names: string[]): string {
  return (
    names.map((name) => input[name]).find((value): value is string => typeof value === 'string' && value !== '') ?? ''
  );
}
