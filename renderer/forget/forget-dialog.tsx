import { useState, type ReactNode } from 'react';
import { WHY_STAYING, type ForgetPreview, type Listed } from '../../worker/contract/forget.ts';
import { count, plural } from '../../worker/contract/wording.ts';
import { ask, type Args } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { useRequest } from '../bridge/use-request.ts';
import { titleOf } from '../state/conversations.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog, useDialog } from '../ui/dialog.tsx';
import { Await } from '../ui/states.tsx';
import { Line, Section } from '../ui/text.tsx';
import './forget.css';

interface Props {
  what: 'memory' | 'selection' | 'conversation' | 'project';
  target: Args<'forget.preview'>;
  onForgotten?: () => void;
}

interface Row {
  key: number | string;
  text: string;
  aside?: string;
}

const MESSAGE_NAMES: Partial<Record<string, string>> = { prompt: 'Prompt', turn_end: 'Reply', note: 'Note' };

export function openForget(props: Props): void {
  openDialog(<ForgetDialog {...props} />);
}

function ForgetDialog({ what, target, onForgotten }: Props): ReactNode {
  const [agreed, setAgreed] = useState<ForgetPreview>();
  const loaded = useRequest('forget.preview', agreed ? null : target);
  const preview = agreed ?? loaded.value;

  async function forget(): Promise<void> {
    const { dialog } = useDialog.getState();
    setAgreed(preview);
    const reply = await ask('forget', { ...target, shown: preview?.fingerprint });
    setAgreed(undefined);
    if (!reply.ok) return toast({ text: reply.reason, failed: true });
    // The user may have closed this one, and opened another.
    if (useDialog.getState().dialog === dialog) closeDialog();
    onForgotten?.();
    toast({ text: `The ${what} was forgotten` });
  }

  return (
    <Dialog
      title={preview?.project ? `Forget ${preview.project}?` : `Forget this ${what}?`}
      text="All of this is erased from Cairn's files, and is not imported again. It cannot be undone."
    >
      <Await loaded={{ ...loaded, value: preview }}>{(value) => <Preview preview={value} />}</Await>
      <DialogButtons close={agreed ? 'Close' : 'Cancel'}>
        <Button look="danger" disabled={!preview || agreed !== undefined} onClick={forget}>
          {agreed ? 'Forgetting…' : 'Forget for good'}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

function Preview({ preview }: { preview: ForgetPreview }): ReactNode {
  const { conversations, memories, messages, receipts, staying } = preview;
  const inWholes = conversations.count > 0;
  return (
    <div className="forget-preview stack">
      {inWholes && (
        <p>
          In all:{' '}
          {[
            plural(conversations.count, 'conversation'),
            plural(memories.count, 'memory', 'memories'),
            plural(messages.count, 'message'),
          ].join(', ')}
          .
        </p>
      )}
      <Rows
        title={plural(conversations.count, 'conversation')}
        listed={conversations}
        row={({ sessionId, title }) => ({ key: sessionId, text: titleOf(title) })}
      />
      <Rows
        title={plural(memories.count, 'memory', 'memories')}
        listed={memories}
        row={({ id, title, kind, curated }) => ({
          key: id,
          text: title,
          aside: curated ? 'You wrote, edited or pinned it' : kind === 'summary' ? 'Summary' : undefined,
        })}
      />
      <Rows
        title={plural(messages.count, 'message')}
        listed={messages}
        rest={inWholes ? 'in what is listed first' : 'more'}
        row={({ id, kind, tool, label }) => ({ key: id, text: label || 'No text', aside: tool ?? MESSAGE_NAMES[kind] })}
      />
      {receipts > 0 && <p className="muted">A placeholder replaces the text of {plural(receipts, 'receipt')}.</p>}
      <Rows
        title="Not erased"
        listed={{ count: staying.length, items: staying }}
        row={({ id, title, why }) => ({ key: id, text: title, aside: WHY_STAYING[why] })}
      />
    </div>
  );
}

function Rows<Item>(props: {
  title: string;
  listed: Listed<Item>;
  rest?: string;
  row: (item: Item) => Row;
}): ReactNode {
  const { title, listed, rest = 'more', row } = props;
  const unlisted = listed.count - listed.items.length;
  if (listed.count === 0) return null;
  return (
    <Section title={title}>
      <ul aria-label={title}>
        {listed.items.map(row).map(({ key, text, aside }) => (
          <li key={key}>
            <Line className="grow" text={text} />
            {aside && <span className="muted small">{aside}</span>}
          </li>
        ))}
        {unlisted > 0 && (
          <li className="muted">
            {count(unlisted)} {rest}
          </li>
        )}
      </ul>
    </Section>
  );
}
