import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { recapLines } from '../../worker/contract/recap-text.ts';
import type { Recap } from '../../worker/contract/recap.ts';
import { plainText } from '../../worker/contract/text-lines.ts';
import { copy } from '../bridge/request.ts';
import { Report } from '../memory-links/report.tsx';
import { openMemory } from '../state/memory.ts';
import { Button } from '../ui/button.tsx';
import { briefTime } from '../ui/format.ts';
import { Await } from '../ui/states.tsx';
import { Panel, PanelItem } from './panel.tsx';
import type { LoadedRecap } from './use-recap.ts';

/** Open items have a panel of their own, and are in the copy. */
function withoutOpenItems(recap: Recap): Recap {
  const projects = recap.projects.map((project) => ({
    ...project,
    branches: project.branches.map((branch) => ({ ...branch, open: [], failing: [] })),
  }));
  return { ...recap, projects };
}

export function RecentWork({ recap }: { recap: LoadedRecap }): ReactNode {
  const { value, lastWorkAt, partial } = recap;
  return (
    <section className="card stack recent-work" aria-label="Recent work" aria-busy={partial}>
      <div className="inline">
        <h2 className="grow">Recent work</h2>
        {partial && <span className="muted small">Reading earlier work…</span>}
        {value && !partial && (
          <Button look="quiet" icon={Copy} onClick={() => copy(plainText(recapLines(value)))}>
            Copy
          </Button>
        )}
      </div>
      {lastWorkAt !== undefined && (
        <p className="muted">Nothing in this period. This is your last work, up to {briefTime(lastWorkAt)}.</p>
      )}
      <Await loaded={recap}>{(shown) => <Report lines={recapLines(withoutOpenItems(shown))} />}</Await>
    </section>
  );
}

export function OpenItems({ recap }: { recap: Recap | undefined }): ReactNode {
  if (!recap) return null;
  const items = recap.projects.flatMap((project) =>
    project.branches.flatMap(({ name, failing, open }) =>
      [...failing.map((line) => ({ ...line, text: `Failing: ${line.text}` })), ...open].map((line) => ({
        ...line,
        about: [project.name, name, briefTime(line.at)].filter(Boolean).join(' · '),
      })),
    ),
  );
  return (
    <Panel
      title="Open items"
      none="No open item or failing check was recorded with this work."
      rows={items
        .toSorted((a, b) => b.at - a.at)
        .map(({ memoryId, text, about }, index) => (
          <PanelItem key={index} text={text} about={about} open={() => openMemory(memoryId)} />
        ))}
    />
  );
}
