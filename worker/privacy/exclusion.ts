import picomatch from 'picomatch';
import type { Core } from '../core/core.ts';
import { realPath } from '../core/files.ts';
import { expandHome } from '../core/paths.ts';

type Matcher = (pathOrName: string) => boolean;

/** Compiled once for each version of the setting. */
const matchers = new WeakMap<string[], Matcher>();

export function excludesAnything({ settings }: Core): boolean {
  return settings.excludedProjects.length > 0;
}

/** Whether the `excludedProjects` setting covers any of these paths and names. Only the gate asks. */
export function matchesExclusion(core: Core, pathsAndNames: string[]): boolean {
  const patterns = core.settings.excludedProjects;
  let matches = matchers.get(patterns);
  if (!matches) matchers.set(patterns, (matches = compile(patterns.map((pattern) => expandHome(pattern, core.paths)))));
  return pathsAndNames.some(matches);
}

function compile(patterns: string[]): Matcher {
  const literals = [...patterns, ...patterns.map(realPath)].map(comparable);
  const globs = picomatch(
    literals.filter(Boolean).flatMap((literal) => [literal, `${literal}/**`]),
    { dot: true, nonegate: true },
  );
  return (pathOrName) => {
    const text = comparable(pathOrName);
    return (
      text !== '' && (literals.some((literal) => text === literal || text.startsWith(`${literal}/`)) || globs(text))
    );
  };
}

function comparable(path: string): string {
  return path.normalize().toLowerCase().replaceAll('\\', '/').replace(/\/$/, '');
}
