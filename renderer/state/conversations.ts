import { create } from 'zustand';
import { go, useNavigation } from './navigation.ts';

/** `messageId` is the message whose turn the timeline opens at. */
export const useConversations = create<{ sessionId: string | null; messageId?: number }>(() => ({ sessionId: null }));

export function openConversation(sessionId: string, messageId?: number): void {
  useConversations.setState({ sessionId, messageId });
  go('conversations');
}

export function titleOf(title: string | undefined): string {
  return title || 'Untitled conversation';
}

useNavigation.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useConversations.setState({ sessionId: null });
});
