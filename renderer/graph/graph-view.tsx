import './graph.css';
import { Command } from 'cmdk';
import { ArrowLeft, Search, Waypoints } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { Graph, GraphNode } from '../../worker/contract/memory.ts';
import { plural } from '../../worker/contract/wording.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { openConversation } from '../state/conversations.ts';
import { openMemory, showMemories } from '../state/memory.ts';
import { useProject } from '../state/navigation.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { Line, Section } from '../ui/text.tsx';
import { Scroller, ViewFrame } from '../ui/view.tsx';
import { NodeIcon, shortLabel } from './node.tsx';
import { Stage } from './stage.tsx';
import { openGraph, stepBack, useGraph } from '../state/graph.ts';

const KINDS: Record<GraphNode['kind'], { name: string; action: string; open: (key: string) => void }> = {
  memory: { name: 'Memory', action: 'Open memory', open: (key) => openMemory(Number(key)) },
  source: { name: 'Source', action: 'Open timeline', open: openConversation },
  file: { name: 'File', action: 'List its memories', open: (file) => showMemories('', { file }) },
  concept: {
    name: 'Concept',
    action: 'Search for it',
    open: (concept) => showMemories(concept),
  },
};

export default function GraphView(): ReactNode {
  const focus = useGraph().trail.at(-1);
  const loaded = useRequest('graph.around', { projectId: useProject()?.id, focus });
  return (
    <ViewFrame
      title="Graph"
      bar={
        <>
          <NodeFinder />
          <IconButton icon={ArrowLeft} label="Back" disabled={!focus} onClick={stepBack} />
        </>
      }
    >
      <Await loaded={loaded}>
        {(graph) => {
          const centre = graph.nodes.find(({ id }) => id === graph.focus);
          return centre ? (
            <div className="split">
              <div className="pane">
                <Stage graph={graph} />
              </div>
              <Around graph={graph} centre={centre} />
            </div>
          ) : (
            <Empty
              icon={Waypoints}
              title="Nothing to draw"
              text="Memories appear here, linked to their files, concepts and sources."
            />
          );
        }}
      </Await>
    </ViewFrame>
  );
}

/** What is known about the node in focus, in words. */
function Around({ graph, centre }: { graph: Graph; centre: GraphNode }): ReactNode {
  const project = useWorker(({ projects }) => projects.find(({ id }) => id === centre.projectId)?.name);
  const memories = graph.nodes.filter((node) => node.kind === 'memory' && node !== centre);
  const { name, action, open } = KINDS[centre.kind];
  return (
    <div className="pane around">
      <Scroller label="In focus">
        <div className="stack">
          <div className="inline muted small">
            <NodeIcon node={centre} />
            <Line text={project ? `${name} in ${project}` : name} />
          </div>
          <h2 className="wrap clamped" dir="auto">
            {shortLabel(centre)}
          </h2>
          {shortLabel(centre) !== centre.label && <p className="wrap muted small">{centre.label}</p>}
          <div>
            <Button onClick={() => open(centre.key)}>{action}</Button>
          </div>
        </div>
        {memories.length > 0 && (
          <Section title={centre.kind === 'memory' ? 'Related memories' : 'What is known'}>
            <div className="jumps">
              {memories.map((node) => (
                <button key={node.id} type="button" className="jump" onClick={() => openMemory(Number(node.key))}>
                  <NodeIcon node={node} />
                  <span className="grow wrap clamped" dir="auto">
                    {node.label}
                  </span>
                </button>
              ))}
            </div>
          </Section>
        )}
        {graph.omitted > 0 && (
          <p className="muted small">{plural(graph.omitted, 'more memory is', 'more memories are')} not drawn.</p>
        )}
      </Scroller>
    </div>
  );
}

function NodeFinder(): ReactNode {
  const [open, setOpen] = useState(false);
  const [q, setQuery] = useState('');
  const projectId = useProject()?.id;
  const projects = useWorker((known) => known.projects);
  const found = useRequest('graph.find', open ? { projectId, q } : null);

  function toggle(opens: boolean): void {
    setOpen(opens);
    setQuery('');
  }

  function choose(node: GraphNode): void {
    openGraph(node);
    toggle(false);
  }

  return (
    <Popover.Root open={open} onOpenChange={toggle}>
      <Popover.Trigger className="input search finder">
        <Search />
        Find a file or concept
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popover picker" align="start" sideOffset={-33} aria-label="Files and concepts">
          <Command label="Find a file or concept" shouldFilter={false}>
            <Command.Input placeholder="Find a file or concept…" value={q} onValueChange={setQuery} />
            <Command.List>
              {found.settled && <Command.Empty>{found.error ?? 'No file or concept matches.'}</Command.Empty>}
              {found.value?.map((node) => (
                <Command.Item
                  key={`${node.projectId} ${node.id}`}
                  value={`${node.projectId} ${node.id}`}
                  onSelect={() => choose(node)}
                >
                  <NodeIcon node={node} />
                  <Line className="grow" text={node.label} />
                  <Line
                    className="aside muted small"
                    text={projects.find(({ id }) => id === node.projectId)?.name ?? ''}
                  />
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
