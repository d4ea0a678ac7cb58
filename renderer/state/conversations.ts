import { create } from 'zustand';
import { go, useNavigation } from './navigation.ts';

/** `messageId` is the message whose turn the timeline opens at. */
export const useConversations = create<{ sessionId: string | null; messageId?: number }>(() => ({ sessionId: null }));

export function openConversation(sessionId: string, messageId?: number): void {
  useConversations.setState({ sessionId, messageId });
  go('conversations');
}

/** A prompt that hands over a plan, on one line. */
const PLAN = /^[^#]{0,40}: # (?:Plan: )?(.+?)(?: ## .*)?$/;

export function titleOf(title = ''): string {
  return title.replace(PLAN, '$1') || 'Untitled conversation';
}

useNavigation.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useConversations.setState({ sessionId: null });
});
