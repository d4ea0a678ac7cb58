import { useState, type ReactNode } from 'react';
import type { Memory, MemoryDraft, MemoryType } from '../../worker/contract/memory.ts';
import { ask } from '../bridge/request.ts';
import { useWorker } from '../bridge/worker.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/states.tsx';
import { TYPE_NAMES } from '../memory-links/kinds.tsx';
import { openMemory } from '../state/memory.ts';

function draftOf(form: FormData): MemoryDraft {
  const text = (name: string): string => (form.get(name) as string | null) ?? '';
  const list = (name: string, separator: string): string[] =>
    text(name)
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  return {
    // A summary has no type, and keeps none whatever is sent.
    type: (text('type') || 'change') as MemoryType,
    title: text('title'),
    narrative: text('narrative'),
    facts: list('facts', '\n'),
    files: list('files', '\n'),
    concepts: list('concepts', ','),
  };
}

/** Edits `memory`, or adds one. */
export function openMemoryEditor(memory?: Memory): void {
  openDialog(<MemoryEditor memory={memory} />, { sticky: true });
}

function MemoryEditor({ memory }: { memory?: Memory }): ReactNode {
  const projects = useWorker((known) => known.projects).filter(({ excluded }) => !excluded);
  const chosen = useProject();
  const [refusal, setRefusal] = useState<string>();
  const [saving, setSaving] = useState(false);

  async function save(form: FormData): Promise<void> {
    setSaving(true);
    const reply = memory
      ? await ask('memories.edit', { ...draftOf(form), id: memory.id })
      : await ask('memories.add', { ...draftOf(form), projectId: Number(form.get('project')) });
    setSaving(false);
    if (!reply.ok) return setRefusal(reply.reason);
    closeDialog();
    if (reply.value) openMemory(reply.value.id);
  }

  if (!memory && projects.length === 0)
    return (
      <Dialog title="New memory" text="A memory belongs to a project. Work with the agent or import history first.">
        <DialogButtons close="Close" />
      </Dialog>
    );
  return (
    <Dialog title={memory ? 'Edit memory' : 'New memory'}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!saving) void save(new FormData(event.currentTarget));
        }}
      >
        <label className="whole">
          Title
          <input className="input" name="title" dir="auto" required maxLength={500} defaultValue={memory?.title} />
        </label>
        <label className="whole">
          Narrative
          <textarea
            className="input"
            name="narrative"
            dir="auto"
            required
            placeholder="What should the agent know, and why?"
            defaultValue={memory?.narrative}
          />
        </label>
        <label>
          Facts, one a line
          <textarea className="input" name="facts" dir="auto" defaultValue={memory?.facts.join('\n')} />
        </label>
        <label>
          Files, one a line
          <textarea className="input mono" name="files" spellCheck={false} defaultValue={memory?.files.join('\n')} />
        </label>
        <label className="whole">
          Concepts, with commas between
          <input className="input" name="concepts" dir="auto" defaultValue={memory?.concepts.join(', ')} />
        </label>
        {memory?.type !== null && (
          <label>
            Type
            <select name="type" defaultValue={memory?.type}>
              {Object.entries(TYPE_NAMES).map(([type, name]) => (
                <option key={type} value={type}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        {!memory && (
          <label>
            Project
            <select name="project" defaultValue={chosen?.id}>
              {projects.map(({ id, name, path }) => (
                <option key={id} value={id}>
                  {path ? `${name} (${path})` : name}
                </option>
              ))}
            </select>
          </label>
        )}
        <div className="whole stack">
          {refusal && <Notice tone="bad" text={refusal} />}
          <DialogButtons>
            <Button type="submit" look="primary">
              Save
            </Button>
          </DialogButtons>
        </div>
      </form>
    </Dialog>
  );
}
