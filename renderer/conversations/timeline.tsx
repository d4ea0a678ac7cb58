import { BookOpenCheck, ChevronRight, EyeOff, MessageSquare, Send, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { MessageDetail, Turn, WhyPrivate } from '../../worker/contract/activity.ts';
import type { Receipt, Receipts } from '../../worker/contract/recall.ts';
import { count, plural } from '../../worker/contract/wording.ts';
import { usePages, useRequest } from '../bridge/use-request.ts';
import { MemoryLinks } from '../memory-links/memory-links.tsx';
import { useConversations } from '../state/conversations.ts';
import { openMemory } from '../state/memory.ts';
import { Button } from '../ui/button.tsx';
import { Await, Notice } from '../ui/states.tsx';
import { Line, Ticked, Time, Verbatim } from '../ui/text.tsx';
import { Calls } from './calls.tsx';
import { InjectionBody } from './injection.tsx';

const MOMENTS: Record<Receipt['moment'], string> = {
  start: 'at the start',
  prompt: 'for a prompt',
  file: 'about a file',
  error: 'after an error',
  compaction: 'after compaction',
  tool: 'when it asked',
};

const KEPT_OUT: Record<WhyPrivate | 'held', string> = {
  held: 'Held out until you decide: Cairn may have been switched off.',
  private: 'Kept out: a private prompt, and all that followed it in this turn.',
  damaged: 'Kept out: its prompt could not be read from the transcript, and may have been private.',
  excluded: 'Kept out: it began in an excluded project.',
  'switched-off': 'Kept out: Cairn was switched off.',
  forgotten: 'This turn was forgotten.',
};

interface Step {
  key: string;
  at: number;
  icon: LucideIcon;
  recalled?: boolean;
  body: ReactNode;
}

function stepsOf(turns: Turn[], { injected, opened }: Receipts, hit?: MessageDetail | null): Step[] {
  return [
    ...turns.map((turn) => ({
      key: `turn ${turn.id}`,
      at: turn.startedAt,
      icon: turn.keptOut ? EyeOff : MessageSquare,
      body: <TurnStep turn={turn} hitId={hit?.turnId === turn.id ? hit.id : undefined} />,
    })),
    ...injected.map((receipt) => ({
      key: `receipt ${receipt.id}`,
      at: receipt.at,
      icon: Send,
      recalled: true,
      body: <ReceiptStep receipt={receipt} />,
    })),
    ...opened.map(({ id, title, at }) => ({
      key: `opened ${id} ${at}`,
      at,
      icon: BookOpenCheck,
      recalled: true,
      body: (
        <button type="button" className="jump" onClick={() => openMemory(id)}>
          <span className="muted">Opened by the agent:</span>
          <Line className="grow" text={title} />
          <Time at={at} />
        </button>
      ),
    })),
  ].sort((a, b) => a.at - b.at);
}

export function Timeline({ sessionId }: { sessionId: string }): ReactNode {
  const turns = usePages('conversations.turns', { sessionId, limit: 25 });
  const receipts = useRequest('recall.receipts', { sessionId });
  const { messageId } = useConversations();
  const hit = useRequest('messages.get', messageId === undefined ? null : { id: messageId }).value;
  const { value: page, more } = turns;
  useEffect(() => {
    if (hit?.sessionId === sessionId && page?.next && !page.items.some(({ id }) => id === hit.turnId)) more();
  }, [hit, sessionId, page, more]);
  return (
    <Await loaded={turns}>
      {({ items, next }) => {
        const until = next === null ? Infinity : (items.at(-1)?.startedAt ?? 0);
        const steps = stepsOf(items, receipts.value ?? { injected: [], opened: [] }, hit).filter(
          ({ at }) => at <= until,
        );
        return (
          <>
            {receipts.error && <Notice tone="bad" title="The receipts could not be loaded." text={receipts.error} />}
            <ol className="timeline" aria-label="Timeline">
              {steps.map(({ key, icon: Icon, recalled, body }) => (
                <li key={key}>
                  <span className={recalled ? 'stop recalled' : 'stop'}>
                    <Icon />
                  </span>
                  <div className="jumps">{body}</div>
                </li>
              ))}
            </ol>
            {next !== null && <Button onClick={turns.more}>Show later turns</Button>}
          </>
        );
      }}
    </Await>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'start' });
}

/** `hitId` is the message of this turn that the user came from. */
function TurnStep({ turn, hitId }: { turn: Turn; hitId: number | undefined }): ReactNode {
  const { prompts, calls, memories, startedAt, keptOut } = turn;
  const summaries = memories.filter(({ kind }) => kind === 'summary');
  return (
    <div className="stack" ref={hitId === undefined ? undefined : reveal}>
      {prompts
        .filter(({ text, label }) => text ?? label)
        .map(({ id, text, label }) => (
          <div key={id} className="prompt stack">
            <Verbatim text={text ?? label} prose />
          </div>
        ))}
      {prompts.length === 0 && !keptOut && <p className="muted">A turn without a recorded prompt</p>}
      {keptOut && <p className="muted wrap">{KEPT_OUT[keptOut]}</p>}
      <div className="meta">
        <Time at={startedAt} full />
      </div>
      {calls > 0 && <Calls turn={turn} hitId={hitId} />}
      <MemoryLinks memories={memories.filter(({ kind }) => kind !== 'summary')} />
      {summaries.map(({ id, preview, title }) => (
        <button key={id} type="button" className="outcome" onClick={() => openMemory(id)}>
          <span className="muted small">Summary</span>
          <span className="clamped wrap" dir="auto">
            <Ticked text={preview || title} />
          </span>
        </button>
      ))}
    </div>
  );
}

function ReceiptStep({ receipt }: { receipt: Receipt }): ReactNode {
  const [open, setOpen] = useState(false);
  const { moment, memories, tokens, at } = receipt;
  return (
    <>
      <button type="button" className="jump" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="line">Told the agent {MOMENTS[moment]}</span>
        <ChevronRight className="muted chevron" />
        <span className="grow line muted small">
          {plural(memories.length, 'memory', 'memories')}
          {moment !== 'tool' && `, ${count(tokens)} tokens`}
        </span>
        <Time at={at} />
      </button>
      {open && <InjectionBody injection={receipt} heading={moment === 'tool' ? 'What the answer named' : undefined} />}
    </>
  );
}
