import { expect, test } from 'vitest';
import { ownAppImage } from './app-image.ts';

test('APPIMAGE counts only for an executable inside APPDIR', () => {
  const env = { APPIMAGE: '/apps/one.AppImage', APPDIR: '/tmp/.mount_one' };
  expect(ownAppImage(env, '/tmp/.mount_one/cairn-app')).toBe(env.APPIMAGE);
  expect(ownAppImage(env, '/tmp/.mount_one2/cairn-app')).toBeUndefined();
  expect(ownAppImage({ APPIMAGE: env.APPIMAGE }, '/opt/Cairn/cairn-app')).toBeUndefined();
});
