import type { Core } from '../core/core.ts';
import type { Place } from './projects.ts';

/** Shows a problem while a repository cannot be read. The next conversation that can read it takes that away. */
export function reportAccess(core: Core, { kind, root }: Place): void {
  core.report(`repository ${root}`, kind === 'unreadable' ? unreadableAdvice(root, process.platform) : null);
}

export function unreadableAdvice(root: string, platform: NodeJS.Platform): string {
  const remedy =
    platform === 'darwin'
      ? 'Allow it in System Settings, under Privacy & Security, Files and Folders.'
      : 'Give your user permission to read it.';
  return `Cairn may not read the .git folder in ${root}. Work there is captured, but its branch is unknown. ${remedy}`;
}
