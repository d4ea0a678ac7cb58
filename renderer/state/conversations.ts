import { create } from 'zustand';
import { go, useNavigation } from './navigation.ts';

export const useConversations = create<{ sessionId: string | null }>(() => ({ sessionId: null }));

export function openConversation(sessionId: string): void {
  useConversations.setState({ sessionId });
  go('conversations');
}

export function titleOf(title: string | undefined): string {
  return title || 'Untitled conversation';
}

useNavigation.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useConversations.setState({ sessionId: null });
});
