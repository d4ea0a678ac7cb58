import { CircleAlert, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button.tsx';
import { closeToast, useToasts } from '../bridge/toast-store.ts';

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <Toast.Provider>
      {toasts.map(({ id, text, failed, action }) => (
        <Toast.Root
          key={id}
          className="toast"
          duration={failed || action ? 10_000 : 3000}
          onOpenChange={() => closeToast(id)}
        >
          {failed && <CircleAlert className="bad" />}
          <Toast.Description className="grow wrap" dir="auto">
            {text}
          </Toast.Description>
          {action && (
            <Toast.Action altText={action.label} asChild>
              <Button onClick={action.run}>{action.label}</Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <IconButton icon={X} label="Close notification" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
