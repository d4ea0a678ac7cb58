// The facts of a summary that are read back: commits, which checks passed or failed, and what mended an error. Each has one form.
import type { Commit } from '../contract/recap.ts';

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

export function commitLine({ hash, subject }: Omit<Commit, 'at'>): string {
  return `Committed ${hash}: ${subject}`;
}

export function commitsIn({ facts, at }: { facts: string[]; at: number }): Commit[] {
  return facts.flatMap((fact) => {
    const [, hash, subject = ''] = /^Committed ([\da-f]{7,12}): (.*)/.exec(fact) ?? [];
    return hash ? { hash, subject, at } : [];
  });
}

export function failingLine(command: string, error: string): string {
  return `${command} failed when it was last run: ${error}`;
}

/** Empty for any other next step. */
export function failingCommandIn(step: string): string {
  return /^(`.*`) failed when it was last run: /.exec(step)?.[1] ?? '';
}
