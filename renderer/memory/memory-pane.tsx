import {
  Archive,
  ArchiveRestore,
  ChevronRight,
  Copy,
  Eraser,
  File,
  FileQuestion,
  ListFilter,
  MessagesSquare,
  Pencil,
  Pin,
  Share2,
  Tag,
  Trash2,
  Waypoints,
} from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import type { Evidence } from '../../worker/contract/activity.ts';
import type { Freshness, MemoryAuthor, MemoryDetail } from '../../worker/contract/memory.ts';
import { isGuess, isRule } from '../../worker/contract/standing.ts';
import { plural } from '../../worker/contract/wording.ts';
import { EvidenceBody } from '../activity/evidence.tsx';
import { MessageLine } from '../activity/rows.tsx';
import { act, copy } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { openConversation, titleOf } from '../state/conversations.ts';
import { openGraph } from '../state/graph.ts';
import { openShare } from '../transfer/export-dialog.tsx';
import { IconButton } from '../ui/button.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Menu } from '../ui/menu.tsx';
import { Await, Empty, Notice } from '../ui/states.tsx';
import { Line, Section, Ticked, Time, Title } from '../ui/text.tsx';
import { Scroller } from '../ui/view.tsx';
import { openForget } from '../forget/forget-dialog.tsx';
import type { Curation } from '../memory-links/curate.ts';
import { KindIcon, kindName } from '../memory-links/kinds.tsx';
import { openMemoryEditor } from './memory-editor.tsx';
import { MemoryLinks } from '../memory-links/memory-links.tsx';
import { openWhy } from '../memory-links/why-dialog.tsx';
import { filterMemories, useMemory } from '../state/memory.ts';
import { SECTIONS } from './sections.ts';

const AUTHORS: Record<MemoryAuthor, string> = {
  local: 'By the local observer',
  claude: 'By Claude',
  openai: 'By an OpenAI-compatible model',
  user: 'By you',
  agent: 'By the agent',
  'claude-mem': 'From claude-mem',
  teammate: 'Shared by',
};

type Change = (curation: Curation, memories: MemoryDetail[]) => unknown;

export function MemoryPane({ id, change }: { id: number; change: Change }): ReactNode {
  const loaded = useRequest('memories.get', { id });
  return (
    <div className="pane">
      <Await loaded={loaded}>
        {(memory) =>
          memory ? (
            <>
              <Toolbar memory={memory} change={change} />
              <Detail key={memory.id} memory={memory} />
            </>
          ) : (
            <Empty icon={Eraser} title="This memory is gone" text="It was deleted or forgotten." />
          )
        }
      </Await>
    </div>
  );
}

function Toolbar({ memory, change }: { memory: MemoryDetail; change: Change }): ReactNode {
  const { id, projectId, pinned, title, narrative, facts } = memory;
  const onForgotten = (): void => useMemory.setState({ selected: null });
  return (
    <div className="bar slim">
      <div className="inline grow small">
        <KindIcon of={memory} />
        <strong>{kindName(memory)}</strong>
        <span className="muted">#{id}</span>
      </div>
      <IconButton
        icon={Pin}
        label="Pin"
        aria-pressed={pinned}
        onClick={() => act('memories.pin', { id, pinned: !pinned })}
      />
      <IconButton icon={Pencil} label="Edit" onClick={() => openMemoryEditor(memory)} />
      <IconButton
        icon={Waypoints}
        label="Show in graph"
        onClick={() => openGraph({ kind: 'memory', key: String(id), projectId })}
      />
      {memory.current ? (
        <IconButton icon={Archive} label="Retire" once onClick={() => change('retire', [memory])} />
      ) : (
        <IconButton icon={ArchiveRestore} label="Restore" once onClick={() => change('unretire', [memory])} />
      )}
      <IconButton icon={Trash2} label="Delete" once onClick={() => change('delete', [memory])} />
      <Menu
        label="Memory actions"
        items={[
          { label: 'Copy as text', icon: Copy, run: () => copy([title, narrative, ...facts].join('\n')) },
          { label: 'Share…', icon: Share2, run: () => openShare([memory]) },
          {
            label: 'Forget…',
            icon: Eraser,
            danger: true,
            run: () => openForget({ what: 'memory', target: { memoryIds: [id] }, onForgotten }),
          },
        ]}
      />
    </div>
  );
}

const Detail = memo(function Detail({ memory }: { memory: MemoryDetail }): ReactNode {
  const { projectId, facts, concepts, sections, replacement, supersedes, sources, evidence, freshness } = memory;
  return (
    <Scroller label="Memory">
      <div className="stack">
        <Title text={memory.title} />
        <div className="meta">
          <Line text={memory.project} />
          {memory.branch && <Line text={`on ${memory.branch}`} />}
          <Time at={memory.at} full />
          <span>
            {AUTHORS[memory.author]}
            {memory.sharedBy && ` ${memory.sharedBy}`}
            {memory.edited && memory.author !== 'user' && ', edited by you'}
          </span>
        </div>
      </div>
      {!memory.current && (
        <Notice tone="warn" title="No longer current." text="It is kept as history and is not recalled." />
      )}
      {memory.current && memory.withdrawn && (
        <Notice tone="warn" title="Its file no longer says this." text="It is still recalled, until you retire it." />
      )}
      {memory.current && <Staleness freshness={freshness} />}
      {replacement && (
        <Section title="Superseded by">
          <MemoryLinks memories={[replacement]} />
        </Section>
      )}
      {memory.current && isGuess(memory) && (
        <Notice
          tone="info"
          title="A guess."
          text="It can be searched for, and is given to the agent only once you pin or edit it."
        />
      )}
      {isRule(memory) && (
        <Notice
          tone="info"
          title={memory.everywhere ? 'A rule for every project.' : 'A rule for this project.'}
          text={
            memory.quote ? `The agent is given your words: “${memory.quote}”` : 'The agent is given it at every start.'
          }
        />
      )}
      <Markdown text={memory.narrative} />
      {SECTIONS.map(
        ([key, title]) =>
          sections?.[key] && (
            <Section key={key} title={title}>
              <Markdown text={sections[key]} />
            </Section>
          ),
      )}
      {facts.length > 0 && (
        <Section title="Facts">
          <ul className="facts">
            {facts.map((fact, index) => (
              <li key={index} dir="auto">
                <Ticked text={fact} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {memory.files.length > 0 && <Files memory={memory} />}
      {concepts.length > 0 && (
        <Section title="Concepts">
          <div className="cluster">
            {concepts.map((key) => (
              <button
                key={key}
                type="button"
                className="chip"
                onClick={() => openGraph({ kind: 'concept', key, projectId })}
              >
                <Tag />
                <Line text={key} />
              </button>
            ))}
          </div>
        </Section>
      )}
      {supersedes.length > 0 && (
        <Section title="Supersedes">
          <MemoryLinks memories={supersedes} />
        </Section>
      )}
      {sources.length > 0 && (
        <Section title="Sources">
          <div className="jumps">
            {sources.map(({ sessionId, title }) => (
              <button
                key={sessionId}
                type="button"
                className="jump"
                onClick={() =>
                  openConversation(sessionId, evidence.findLast((item) => item.sessionId === sessionId)?.id)
                }
              >
                <MessagesSquare className="muted" />
                <Line text={titleOf(title)} />
              </button>
            ))}
          </div>
        </Section>
      )}
      {evidence.length > 0 && (
        <Section title="Evidence">
          <div className="jumps">
            {evidence.map((item) => (
              <EvidenceItem key={item.id} evidence={item} first={item === evidence.find(({ diff }) => diff)} />
            ))}
          </div>
        </Section>
      )}
    </Scroller>
  );
});

function Staleness({ freshness: { changed, gone, unmergedBranch } }: { freshness: Freshness }): ReactNode {
  const causes = [
    changed.length > 0 && `${plural(changed.length, 'file has', 'files have')} changed since.`,
    gone.length > 0 && `${plural(gone.length, 'file is', 'files are')} gone.`,
    unmergedBranch && `The branch ${unmergedBranch} is not merged.`,
  ].filter(Boolean);
  return causes.length > 0 && <Notice tone="warn" title="May be out of date." text={causes.join(' ')} />;
}

function Files({ memory: { files, freshness, projectId } }: { memory: MemoryDetail }): ReactNode {
  return (
    <Section title="Files">
      <div className="jumps">
        {files.map((file) => (
          <div key={file} className="inline">
            <button
              type="button"
              className="jump grow"
              onClick={() => openGraph({ kind: 'file', key: file, projectId })}
            >
              <File className="muted" />
              <Line className="mono" text={file} />
              {freshness.changed.includes(file) && <span className="warn small">changed</span>}
              {freshness.gone.includes(file) && <span className="bad small">gone</span>}
            </button>
            <IconButton
              icon={FileQuestion}
              label={`Why is ${file} like this?`}
              onClick={() => openWhy({ projectId, path: file })}
            />
            <IconButton icon={ListFilter} label={`Filter by ${file}`} onClick={() => filterMemories({ file })} />
          </div>
        ))}
      </div>
    </Section>
  );
}

/** The first diff starts open. */
function EvidenceItem({ evidence, first }: { evidence: Evidence; first: boolean }): ReactNode {
  const [open, setOpen] = useState(first);
  return (
    <>
      <button type="button" className="jump" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="muted chevron" />
        <MessageLine message={evidence} />
      </button>
      {open && (
        <div className="stack unfolded">
          <EvidenceBody evidence={evidence} />
        </div>
      )}
    </>
  );
}
