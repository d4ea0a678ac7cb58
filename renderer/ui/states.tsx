import clsx from 'clsx';
import { CircleAlert, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Loaded } from '../bridge/use-request.ts';
import { Button } from './button.tsx';

export function Empty(props: { icon: LucideIcon; title: string; text?: string; children?: ReactNode }): ReactNode {
  const { icon: Icon, title, text, children } = props;
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {text && <p className="wrap">{text}</p>}
      {children && <div className="cluster">{children}</div>}
    </div>
  );
}

/** It fades in late, so a quick answer never flashes it. */
export function Loading(): ReactNode {
  return (
    <output className="skeleton" aria-label="Loading">
      <i />
      <i />
      <i />
    </output>
  );
}

export function Failed({ reason, retry }: { reason: string; retry: () => unknown }): ReactNode {
  return (
    <Empty icon={CircleAlert} title="This could not be loaded" text={reason}>
      <Button onClick={retry}>Try again</Button>
    </Empty>
  );
}

/** Shows an answer, or that it is loading, or why there is none. */
export function Await<Value>(props: { loaded: Loaded<Value>; children: (value: Value) => ReactNode }): ReactNode {
  const { value, error, reload } = props.loaded;
  if (error !== undefined) return <Failed reason={error} retry={reload} />;
  return value === undefined ? <Loading /> : props.children(value);
}

const NOTICE_ICONS = { info: Info, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone: keyof typeof NOTICE_ICONS;
  title?: string;
  text?: string;
  /** The ways out. */
  children?: ReactNode;
}

export function Notice({ tone, title, text, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={clsx('notice', `notice-${tone}`)} role={tone === 'info' ? 'status' : 'alert'}>
      <Icon />
      <p className="wrap" title={text}>
        {title && <strong>{title} </strong>}
        {text}
      </p>
      {children && <div className="cluster">{children}</div>}
    </div>
  );
}
