import { useState, type ReactNode } from 'react';
import type { Memory, MemoryEdit, MemoryType } from '../../worker/contract/memory.ts';
import { ask } from '../bridge/request.ts';
import { useWorker } from '../bridge/worker.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { TYPE_NAMES } from '../memory-links/kinds.tsx';
import { openMemory } from '../state/memory.ts';
import { SECTIONS } from './sections.ts';

function draftOf(form: FormData, memory?: Memory): MemoryEdit {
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
    everywhere: form.has('everywhere'),
    sections: memory?.sections
      ? { ...memory.sections, ...Object.fromEntries(sectionsOf(memory).map(([key]) => [key, text(key)])) }
      : undefined,
  };
}

/** Next steps can be added to any summary. Its other parts can be changed where it has them. */
function sectionsOf({ sections }: Memory): typeof SECTIONS {
  return SECTIONS.filter(([key]) => sections && (key === 'nextSteps' || sections[key]));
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
  const [isRule, setIsRule] = useState(memory?.type === 'preference');

  async function save(form: FormData): Promise<void> {
    setSaving(true);
    const reply = memory
      ? await ask('memories.edit', { ...draftOf(form, memory), id: memory.id })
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
        {memory &&
          sectionsOf(memory).map(([key, title]) => (
            <label key={key} className="whole">
              {title}
              <textarea className="input" name={key} dir="auto" defaultValue={memory.sections?.[key]} />
            </label>
          ))}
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
            <select
              name="type"
              defaultValue={memory?.type}
              onChange={({ target }) => setIsRule(target.value === 'preference')}
            >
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
        {isRule && (
          <label className="whole tick">
            <input type="checkbox" name="everywhere" defaultChecked={memory?.everywhere} />
            This rule holds in every project
          </label>
        )}
        <DialogButtons refusal={refusal}>
          <Button type="submit" look="primary">
            Save
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
