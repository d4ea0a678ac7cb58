import type { ReactNode } from 'react';
import type { MemoryBrief } from '../../worker/contract/memory.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { curate } from '../memory-links/curate.ts';
import { openMemory } from '../state/memory.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { briefTime } from '../ui/format.ts';
import { Await } from '../ui/states.tsx';
import { Panel, PanelItem } from './panel.tsx';

/** The rules in force, and what the agents saved lately. */
export function Overview(): ReactNode {
  const row = (memory: MemoryBrief, keepable: boolean): ReactNode => (
    <PanelItem
      key={memory.id}
      text={memory.title}
      about={`${memory.project} · ${briefTime(memory.at)}`}
      open={() => openMemory(memory.id)}
    >
      {keepable && (
        <Button
          look="quiet"
          once
          aria-label={`Keep: ${memory.title}`}
          onClick={() => act('memories.keep', { id: memory.id })}
        >
          Keep
        </Button>
      )}
      <Button look="quiet" once aria-label={`Retire: ${memory.title}`} onClick={() => curate('retire', [memory])}>
        Retire
      </Button>
    </PanelItem>
  );
  return (
    <Await loaded={useRequest('memories.overview', { projectId: useProject()?.id })}>
      {({ rules, saved }) => (
        <>
          <Panel
            title="Saved lately"
            none="Nothing to review. What your agents and the observer’s model save appears here."
            rows={saved.map((memory) => row(memory, true))}
          />
          <Panel
            title="Rules in force"
            none="None yet. Tell an agent “from now on…”, and it is reminded at every start."
            rows={rules.map((memory) => row(memory, false))}
          />
        </>
      )}
    </Await>
  );
}
