import type { ReactNode } from 'react';
import { plural, size } from '../../worker/contract/wording.ts';
import { act } from '../bridge/request.ts';
import { useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';

export function SemanticStatus(): ReactNode {
  const { semantic, unindexed } = useWorker(({ status }) => status);
  switch (semantic.state) {
    case 'off':
      return null;
    case 'ready':
      return (
        <Notice
          tone="info"
          text={unindexed > 0 ? `Ready. ${plural(unindexed, 'row')} still to index.` : 'Ready. Everything is indexed.'}
        />
      );
    case 'downloading':
      return (
        <Notice
          tone="info"
          text={`Downloading the model: ${size(semantic.received)}${semantic.total ? ` of ${size(semantic.total)}` : ''}`}
        >
          <progress className="short" aria-label="Download" max={semantic.total} value={semantic.received} />
        </Notice>
      );
    case 'broken':
      return (
        <Notice tone="bad" title="Semantic search is broken; keywords still work." text={semantic.reason}>
          <Button onClick={() => act('search.reloadModel', {})}>Try again</Button>
        </Notice>
      );
  }
}
