import { useEffect, useState, type ReactNode } from 'react';
import type { ImportPlan, SourceFormat } from '../../worker/contract/imports.ts';
import { plural, size } from '../../worker/contract/wording.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { Button } from '../ui/button.tsx';
import { estimateText } from '../ui/format.ts';
import { Await, Notice } from '../ui/states.tsx';
import { Line } from '../ui/text.tsx';
import { ImportProgress, Refusals, stageOf } from './import-progress.tsx';

const FORMATS: Record<SourceFormat, string> = {
  transcript: 'transcript',
  notes: 'notes file',
  // Whether it is claude-mem's shows only when it is read.
  'claude-mem': 'SQLite database',
  export: 'Cairn export',
  shared: 'shared memories file',
};

interface Props {
  /** History is looked for in the agents' own folders until others are chosen. */
  what: 'history' | 'notes';
  /** Called before the first message can arrive. */
  onDone?: () => void;
}

/** Choosing what to import, seeing what that would do, and then its progress. */
export function ImportPanel({ what, onDone }: Props): ReactNode {
  const [paths, setPaths] = useState<string[] | null>(what === 'history' ? [] : null);
  const [importId, setImportId] = useState<number>();
  const plan = useRequest('imports.plan', paths && importId === undefined ? { paths } : null);
  const imports = useRequest('imports.list', importId === undefined ? null : {});
  const started = imports.value?.find(({ id }) => id === importId);
  const done = started !== undefined && stageOf(started) === 'done';
  useEffect(() => {
    if (done) onDone?.();
  }, [done, onDone]);

  if (importId !== undefined)
    return (
      <div className="card">
        <Await loaded={imports}>{() => started && <ImportProgress of={started} />}</Await>
      </div>
    );

  const pick = (kind: 'files' | 'folder'): Promise<void> =>
    act('host.pickPaths', { pick: kind }, (picked) => picked.length > 0 && setPaths(picked));

  function start(local: boolean): Promise<void> {
    return act('imports.start', { paths: paths ?? [], local }, ({ id }) => setImportId(id));
  }

  const found = plan.settled && plan.value && Object.values(plan.value.files).some((files) => files > 0);
  const estimate = plan.value?.estimate?.jobs ? plan.value.estimate : null;
  return (
    <div className="card stack">
      {paths ? (
        <Await loaded={plan}>{(value) => <Plan plan={value} paths={paths} />}</Await>
      ) : (
        <p>Choose what to import.</p>
      )}
      {estimate && <Notice tone="info" title="The model would distil the notes:" text={`${estimateText(estimate)}.`} />}
      <div className="cluster">
        <Button onClick={() => pick('files')}>Choose files…</Button>
        <Button onClick={() => pick('folder')}>Choose a folder…</Button>
        <span className="grow" />
        {found && estimate && <Button onClick={() => start(true)}>Import locally</Button>}
        {found && (
          <Button look="primary" onClick={() => start(!estimate)}>
            {estimate ? 'Import with the model' : 'Import'}
          </Button>
        )}
      </div>
    </div>
  );
}

function Plan({ plan: { files, bytes, refused }, paths }: { plan: ImportPlan; paths: string[] }): ReactNode {
  const found = (Object.keys(FORMATS) as SourceFormat[])
    .filter((format) => files[format] > 0)
    .map((format) => plural(files[format], FORMATS[format]));
  return (
    <div className="jumps">
      <strong>{found.length > 0 ? `Found ${found.join(', ')} (${size(bytes)})` : 'Nothing to import was found'}</strong>
      <Line className="muted small" text={paths.join(', ') || 'In the folders of your agents and claude-mem'} />
      <Refusals refused={refused} />
    </div>
  );
}
