import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Message, Turn } from '../../worker/contract/activity.ts';
import { plural } from '../../worker/contract/wording.ts';
import { EvidenceBody } from '../activity/evidence.tsx';
import { MessageLine } from '../activity/rows.tsx';
import { usePages, useRequest } from '../bridge/use-request.ts';
import { Button } from '../ui/button.tsx';
import { Await } from '../ui/states.tsx';

/** A turn's tool calls, each of which unfolds. With `hitId`, they start open, and so does that call. */
export function Calls({ turn, hitId }: { turn: Turn; hitId: number | undefined }): ReactNode {
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? hitId !== undefined;
  const calls = usePages('turns.calls', open ? { id: turn.id, limit: 200 } : null);
  return (
    <div className="jumps">
      <button type="button" className="jump muted small" aria-expanded={open} onClick={() => setToggled(!open)}>
        <ChevronRight className="chevron" />
        {plural(turn.calls, 'tool call')}
      </button>
      {open && (
        <Await loaded={calls}>
          {({ items, next }) => (
            <>
              {items.map((call) => (
                <Call key={call.id} call={call} isHit={call.id === hitId} />
              ))}
              {next !== null && <Button onClick={calls.more}>Show later calls</Button>}
            </>
          )}
        </Await>
      )}
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}

function Call({ call, isHit }: { call: Message; isHit: boolean }): ReactNode {
  const [open, setOpen] = useState(isHit);
  const loaded = useRequest('messages.get', open ? { id: call.id } : null);
  return (
    <>
      <button
        ref={isHit ? reveal : undefined}
        type="button"
        className="jump"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className="muted chevron" />
        <MessageLine message={call} timed={false} />
      </button>
      {open && (
        <div className="stack unfolded">
          <Await loaded={loaded}>{(evidence) => evidence && <EvidenceBody evidence={evidence} />}</Await>
        </div>
      )}
    </>
  );
}
