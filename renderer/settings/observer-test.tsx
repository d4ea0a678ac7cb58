import { useEffect, useState, type ReactNode } from 'react';
import type { Reply } from '../../worker/contract/rpc.ts';
import { count } from '../../worker/contract/wording.ts';
import { act, ask, type Result } from '../bridge/request.ts';
import { Button } from '../ui/button.tsx';
import { Field, withoutKey } from './fields.tsx';
import { observerOf, type ObserverDraft } from './observer-draft.ts';

const cancel = (): Promise<void> => act('observer.cancelTest', {});

/** Tests what is in the form, saved or not. */
export function ObserverTest({ draft }: { draft: ObserverDraft }): ReactNode {
  const [reply, setReply] = useState<Reply<Result<'observer.test'>>>();
  const [running, setRunning] = useState(false);
  // Nobody would see the result of a test whose field has gone.
  useEffect(() => (running ? () => void cancel() : undefined), [running]);

  async function test(): Promise<void> {
    const observer = observerOf(draft);
    if (typeof observer === 'string') return setReply({ ok: false, reason: observer });
    setReply(undefined);
    setRunning(true);
    setReply(await ask('observer.test', { observer, key: draft.key }));
    setRunning(false);
  }

  return (
    <Field
      label="Check that it works"
      error={reply?.ok === false ? withoutKey(reply.reason) : undefined}
      hint={
        reply?.ok ? (
          <output className="good">
            {reply.value.model} answered in {count(Math.round(reply.value.ms))} ms.
          </output>
        ) : running ? (
          <output>Waiting for the model…</output>
        ) : (
          'Makes one small call with made-up text.'
        )
      }
    >
      <Button onClick={() => void (running ? cancel() : test())}>{running ? 'Cancel test' : 'Test'}</Button>
    </Field>
  );
}
