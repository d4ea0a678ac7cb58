// The facts of a summary that recall reads back: which checks passed, and what mended an error. Each has one form.

const LONGEST = 120;

export function passedLine(checks: string[]): string {
  const whole = checks.filter((check) => check.length <= LONGEST && !/[`\n]/.test(check));
  return whole.length > 0 ? `Passed: ${whole.map((check) => `\`${check}\``).join(', ')}.` : '';
}

export function checksIn(text: string): string[] {
  const line = /^Passed: (`.*`)\.$/m.exec(text)?.[1] ?? '';
  return Array.from(line.matchAll(/`([^`]+)`/g), ([, check = '']) => check);
}

export function mendLine(command: string, error: string, between: string[]): string {
  return `${command} failed with "${error}", and passed after ${between.join(' and ')}.`;
}

/** Empty for any other fact. */
export function mendedErrorIn(fact: string): string {
  return / failed with "(.*)", and passed after /.exec(fact)?.[1] ?? '';
}
