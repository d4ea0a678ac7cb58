import picomatch from 'picomatch';
import type { Core } from '../core/core.ts';
import { realPath } from '../core/files.ts';
import { expandHome } from '../core/paths.ts';

type Matcher = (pathOrName: string) => boolean;

/** Compiled once for each version of the setting. */
const matchers = new WeakMap<string[], Matcher>();

/** The one predicate, for capture and recall alike. `folders` are where the agent started or now is. */
export function isExcluded(core: Core, project: { path: string | null; name: string }, ...folders: string[]): boolean {
  const patterns = core.settings.excludedProjects;
  if (patterns.length === 0) return false;
  let matches = matchers.get(patterns);
  if (!matches) matchers.set(patterns, (matches = compile(patterns.map((pattern) => expandHome(pattern, core.paths)))));
  return [project.name, project.path ?? '', ...folders].some(matches);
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
