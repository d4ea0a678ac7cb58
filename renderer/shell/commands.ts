import { createElement } from 'react';
import type { Command } from '../../worker/contract/host.ts';
import { openMemoryEditor } from '../memory/memory-editor.tsx';
import { openActivity } from '../state/activity.ts';
import { focusSearch } from '../state/memory.ts';
import { go } from '../state/navigation.ts';
import { openExport } from '../transfer/export-dialog.tsx';
import { openImport } from '../transfer/import-dialog.tsx';
import { closeDialog, openDialog, useDialog } from '../ui/dialog.tsx';
import { Palette } from './palette.tsx';

export function runCommand(command: Command): void {
  if (useDialog.getState().sticky) return;
  closeDialog();
  switch (command) {
    case 'failures':
      return openActivity('failed');
    case 'palette':
      return openDialog(createElement(Palette, { run: runCommand }));
    case 'find':
      return focusSearch();
    case 'new-memory':
      return openMemoryEditor();
    case 'import-history':
      return openImport('history');
    case 'import-notes':
      return openImport('notes');
    case 'export':
      return openExport();
    default:
      return go(command);
  }
}

/** The app menu owns the other shortcuts, and sends them as commands. */
export function listenForCommands(): void {
  window.cairn.on('command', runCommand);
  window.addEventListener('keydown', (event) => {
    if (event.target instanceof Element && event.target.closest('[role=dialog]')) return;
    const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
    if (event.key === 'k' && (event.metaKey || event.ctrlKey)) runCommand('palette');
    else if (event.key === '/' && !typing) runCommand('find');
    else return;
    event.preventDefault();
  });
}
