import type { ReactNode } from 'react';
import { Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { ImportPanel } from './import-panel.tsx';

export const IMPORT_TEXTS = {
  history: 'Past conversations are read on this computer and summarized by the local observer, at no cost.',
  notes: 'Markdown and text, such as CLAUDE.md or decision records. Importing again takes only what changed.',
};

export function openImport(what: 'history' | 'notes'): void {
  openDialog(<ImportDialog key={what} what={what} />);
}

function ImportDialog({ what }: { what: 'history' | 'notes' }): ReactNode {
  return (
    <Dialog title={`Import ${what}`} text={IMPORT_TEXTS[what]}>
      <ImportPanel what={what} />
      <DialogButtons close="Close" />
    </Dialog>
  );
}
