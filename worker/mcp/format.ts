import { laterWords } from '../recall/last-word.ts';
import type { Call } from './tool.ts';
import type { Evidence, Message } from '../contract/activity.ts';
import type { Memory } from '../contract/memory.ts';
import { dayOf } from '../contract/wording.ts';
import { headline, labelsOf } from '../recall/describe.ts';
import { oneLine, trim } from '../text/text.ts';

const LABEL = 140;

/** A memory of the caller's project is compared with the caller's working tree. */
export function memoryLine({ core, search, caller }: Call, memory: Memory): string {
  const ours = memory.projectId === caller?.projectId;
  const labels = labelsOf(core, memory, { root: ours ? caller.root : undefined, agent: caller?.agent });
  return `${headline(memory)}${ours ? '' : ` (in ${oneLine(memory.project, 80)})`}${labels}${laterWords(core, search, memory).text}`;
}

export function messageLine({ id, kind, tool, isError, at, label }: Message): string {
  const what = tool ?? (kind === 'turn_end' ? 'reply' : kind);
  return `e${id} ${what}${isError ? ' that failed' : ''}, ${dayOf(at)}: ${oneLine(label, LABEL)}`;
}

export function memoryBody({ narrative, facts, sections, files, branch }: Memory): string {
  const fields = {
    Asked: sections?.request,
    Investigated: sections?.investigated,
    Learned: sections?.learned,
    'Next steps': sections?.nextSteps,
    Notes: sections?.notes,
    Files: files.join(', '),
    Branch: branch,
  };
  return [
    narrative,
    ...facts.map((fact) => `- ${fact}`),
    ...Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : [])),
  ].join('\n');
}

export function evidenceBody({ diff, input, text, action, label }: Evidence, length: number): string {
  const labelSaysAll = action === 'command' && label.length < LABEL;
  return trim(diff ?? ([labelSaysAll ? '' : input, text].filter(Boolean).join('\n') || '(No text is stored.)'), length);
}
