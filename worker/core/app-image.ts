import type { Env } from './paths.ts';

/** The AppImage that this executable runs from. A terminal inside another AppImage hands down that one's variables. */
export function ownAppImage({ APPIMAGE, APPDIR }: Env, executable: string): string | undefined {
  return APPIMAGE && APPDIR && executable.startsWith(APPDIR.replace(/\/?$/, '/')) ? APPIMAGE : undefined;
}
