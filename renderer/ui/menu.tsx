import clsx from 'clsx';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

interface Item {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run: () => unknown;
}

/** Not modal, because a modal menu injects a style element, which the page's policy forbids. */
export function Menu({ label, items }: { label: string; items: (Item | false)[] }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popover" align="end" sideOffset={4}>
          {items
            .filter((item) => item !== false)
            .map(({ label, icon: Icon, danger, run }) => (
              <DropdownMenu.Item key={label} className={clsx('option', danger && 'bad')} onSelect={() => void run()}>
                <Icon />
                {label}
              </DropdownMenu.Item>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
