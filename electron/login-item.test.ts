import { expect, test, vi } from 'vitest';
import { pathsFor } from '../worker/core/paths.ts';
import { setStartAtLogin } from './login-item.ts';

const APP = String.raw`C:\Users\Zoë Q\AppData\Roaming\npm\node_modules\cairn`;

// Only macOS and Windows have this part of Electron.
const app = vi.hoisted(() => ({ isPackaged: true, setLoginItemSettings: vi.fn(), getLoginItemSettings: vi.fn() }));
vi.mock('electron', () => ({ app }));
vi.mock('./launcher.ts', () => ({ appArguments: () => [APP] }));

test('on Windows the arguments go unquoted, since Electron quotes them', () => {
  setStartAtLogin(pathsFor({}), true, 'win32');
  expect(app.setLoginItemSettings).toHaveBeenCalledWith({ openAtLogin: true, args: [APP, '--hidden'] });
});

test('on macOS a login item that was not taken is a failure, with its remedy', () => {
  const turning = (on: boolean, status: string) => (): void => {
    app.getLoginItemSettings.mockReturnValue({ status });
    setStartAtLogin(pathsFor({}), on, 'darwin');
  };
  expect(turning(true, 'requires-approval')).toThrow('Login Items');
  expect(turning(true, 'not-found')).toThrow('Move Cairn to Applications');
  expect(turning(true, 'enabled')).not.toThrow();
  expect(turning(false, 'not-registered')).not.toThrow();
});
