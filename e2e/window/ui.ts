import { AxeBuilder } from '@axe-core/playwright';
import { expect, test as base, type Locator } from '@playwright/test';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import { ask, launchApp, type Launched } from '../support/app.ts';
import { api } from '../support/cairn.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';

/** The app's window, as a user finds things in it. */
interface Ui extends Launched {
  button: (name: string | RegExp) => Locator;
  radio: (name: string | RegExp) => Locator;
  row: (name: string | RegExp) => Locator;
  region: (name: string) => Locator;
  go: (view: string) => Promise<void>;
  /** Opens a "…" menu and chooses from it. */
  choose: (menu: string, item: string) => Promise<void>;
  /** Clicks an item of the app menu. */
  menu: (label: string) => Promise<void>;
  /** What the next native open or save dialog answers. */
  pick: (path: string) => Promise<void>;
  /** Posts a hook of a conversation in the sandbox's project. */
  hook: (event: string, fields?: object) => Promise<void>;
  /** Adds the sample conversation and waits until it is summarized. */
  sample: () => Promise<void>;
  /** No serious or critical finding of axe in what is on screen. */
  expectAccessible: () => Promise<void>;
}

/** A test with the app open on `view`, or on its first run. It fails if the page logs an error or a warning, or throws. */
export const test = base.extend<{ settings: SettingsPatch; view: string; sandbox: Sandbox; ui: Ui }>({
  settings: [{}, { option: true }],
  view: ['Activity', { option: true }],
  async sandbox({ settings }, provide) {
    const sandbox = await createSandbox({ app: { onboarded: true }, ...settings });
    await provide(sandbox);
    await sandbox.close();
  },
  async ui({ sandbox, view }, provide) {
    const launched = await launchApp(sandbox);
    const { window } = launched;
    await window.getByRole('navigation').waitFor();
    const ui = drive(sandbox, launched);
    if (view !== 'Home' && (await ask(window, 'settings.get', {})).app.onboarded) {
      await ui.menu(view);
      await window.getByRole('heading', { name: view, level: 1 }).waitFor();
    }
    await provide(ui);
    // A test may have closed the window and opened another, or have quit.
    const page = launched.app.windows().at(-1) ?? window;
    if (page.isClosed()) return;
    const complaints = (await page.consoleMessages()).filter((line) => ['error', 'warning'].includes(line.type()));
    expect([...complaints.map((line) => line.text()), ...(await page.pageErrors())]).toEqual([]);
  },
});

function drive(sandbox: Sandbox, launched: Launched): Ui {
  const { app, window } = launched;
  const byRole = (role: 'button' | 'radio' | 'region') => (name: string | RegExp) =>
    window.getByRole(role, { name, exact: true });
  return {
    ...launched,
    button: byRole('button'),
    radio: byRole('radio'),
    region: byRole('region'),
    row: (name) => window.getByRole('row', { name }),
    async go(view) {
      await window.getByRole('navigation').getByRole('button', { name: view }).click();
      await window.getByRole('heading', { name: view, level: 1 }).waitFor();
    },
    async choose(menu, item) {
      await byRole('button')(menu).click();
      await window.getByRole('menuitem', { name: item }).click();
    },
    menu: (label) =>
      app.evaluate(({ Menu }, wanted) => {
        const items = Menu.getApplicationMenu()?.items.flatMap(({ submenu }) => submenu?.items ?? []);
        const item = items?.find((one) => one.label === wanted);
        if (!item) throw new Error(`The menu has no item ${wanted}`);
        item.click();
      }, label),
    pick: (path) =>
      app.evaluate(({ dialog }, picked) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: picked });
      }, path),
    async hook(event, fields) {
      const payload = { hook_event_name: event, session_id: 'one', cwd: sandbox.project, ...fields };
      expect((await api(sandbox, '/api/hook', payload)).ok).toBe(true);
    },
    async sample() {
      await ask(window, 'sample.add', {});
      await expect.poll(async () => (await ask(window, 'status', {})).messages.pending).toBe(0);
    },
    async expectAccessible() {
      // Electron cannot open the blank page that axe otherwise finishes in.
      const { violations } = await new AxeBuilder({ page: window }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
    },
  };
}
