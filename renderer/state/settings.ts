import { create } from 'zustand';
import { go } from './navigation.ts';

export type SettingsPage = 'General' | 'Observer' | 'Capture' | 'Recall' | 'Data' | 'Diagnostics';

export const useSettingsPage = create<{ page: SettingsPage }>(() => ({ page: 'General' }));

export function openSettings(page: SettingsPage): void {
  useSettingsPage.setState({ page });
  go('settings');
}
