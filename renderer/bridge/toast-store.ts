import { create } from 'zustand';

interface Toast {
  text: string;
  failed?: boolean;
  action?: { label: string; run: () => unknown };
}

const MOST_AT_ONCE = 3;
let lastId = 0;

export const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));

export function toast(shown: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { ...shown, id: ++lastId }].slice(-MOST_AT_ONCE) }));
}

export function closeToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}
