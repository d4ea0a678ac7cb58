import { create } from 'zustand';
import type { MessageStatus } from '../../worker/contract/activity.ts';
import { go } from './navigation.ts';

export type Tab = MessageStatus | 'all';

interface ActivityState {
  tab: Tab;
  /** Narrows the failed messages to one cause. */
  reason: string | undefined;
  messageId: number | null;
}

export const useActivity = create<ActivityState>(() => ({ tab: 'all', reason: undefined, messageId: null }));

export function openActivity(tab: Tab, reason?: string): void {
  useActivity.setState({ tab, reason, messageId: null });
  go('activity');
}

export function selectMessage(messageId: number | null): void {
  useActivity.setState({ messageId });
}
