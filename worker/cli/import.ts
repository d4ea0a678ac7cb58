import { resolve } from 'node:path';
import type { Import } from '../contract/imports.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import { flat } from '../contract/text-lines.ts';
import { conflictsNote, count, plural, size } from '../contract/wording.ts';
import { expandHome } from '../core/paths.ts';
import { keepsNotesLocal, startDistilling, type Jobs } from './import-model.ts';
import { untilDistilled, untilRead } from './import-progress.ts';
import { withLink, type Context, type Link } from './link.ts';
import { warnOfClaudeMem } from './plugin.ts';
import { EXIT, print, printJson, say, stopSignal } from './terminal.ts';

export interface ImportOptions {
  local?: boolean;
  distil?: boolean;
  yes?: boolean;
}

/** Reads with local jobs alone. Only if the user asked for a model is the store then opened for model jobs. */
export async function importFrom(context: Context, given: string[], options: ImportOptions): Promise<void> {
  const paths = given.map((path) => resolve(expandHome(path, context.paths)));
  const { read, forModel, stop } = await withLink(context, 'import', (link) => readAll(link, paths, options));
  const { result, pause, failed } =
    forModel.length > 0
      ? await withLink(context, 'distil', (link) => untilDistilled(link, read.id, forModel, stop))
      : { result: read, pause: null, failed: 0 };

  if (context.json) printJson(result);
  else if (result.files.total > 0) print(outcome(result));
  else if (result.refused.length === 0) print('Found nothing to import.');

  const stopped = stop.aborted || result.state === 'stopped';
  const troubles = [
    ...result.refused.map(({ path, reason }) => `Refused ${path}: ${reason}`),
    ...(failed + result.messages.failed > 0 ? ['Some messages failed. `cairn doctor` says why.'] : []),
    ...(pause ? [`The queue is paused, and keeps the rest until that is put right: ${pause.reason}`] : []),
    ...(stopped ? ['Stopped. Run the same command to go on.'] : []),
  ];
  troubles.forEach(say);
  if (options.distil && forModel.length > 0 && troubles.length === 0 && !context.json)
    print('The model has redone it.');
  if (troubles.length > 0) process.exitCode = stop.aborted ? EXIT.interrupted : EXIT.failed;
}

/** `forModel` names the jobs that now wait for the model. */
async function readAll(
  link: Link,
  paths: string[],
  { local = false, distil = false, yes = false }: ImportOptions,
): Promise<{ read: Import; forModel: Jobs[]; stop: AbortSignal }> {
  if (distil && (await link.ask('status', {})).observer === 'local') {
    throw new Refusal('--distil needs a model. Choose one in Settings, or set observer.kind in settings.json.');
  }
  const { estimate, files } = await link.ask('imports.plan', { paths });
  const notesLocal = local || (estimate !== null && (await keepsNotesLocal(estimate, yes)));

  const stop = stopSignal();
  const { id } = await link.ask('imports.start', { paths, local: notesLocal });
  const read = await untilRead(link, id, stop);
  if (read.state === 'stopped' || stop.aborted) return { read, forModel: [], stop };
  if (files['claude-mem'] > 0) {
    // Claude Code's settings may be unreadable, which takes nothing from the import.
    await link.ask('plugin.status', {}).then(warnOfClaudeMem, (error: unknown) => say(reasonOf(error)));
  }

  const own = read.messages.pending > 0 && (estimate || distil) ? [{ importId: id }] : [];
  return { read, forModel: [...own, ...(distil ? await startDistilling(link, read, yes) : [])], stop };
}

function outcome({ state, files, bytes, messages, memories, refused, conflicts = [] }: Import): string {
  const { summarized, ...others } = messages;
  const added = [
    ...(memories > 0 ? [`${plural(memories, 'memory', 'memories')} brought over`] : []),
    ...(summarized > 0 ? [`${plural(summarized, 'message')} summarized`] : []),
    ...Object.entries(others).flatMap(([status, total]) => (total > 0 ? [`${count(total)} ${status}`] : [])),
  ];
  const nothing = refused.length > 0 ? 'nothing added' : 'nothing new';
  const read = state === 'stopped' ? 'So far' : `Read ${plural(files.done, 'file')} (${size(bytes.done)})`;
  const conflicting = conflicts.map(({ id, title }) => flat(`  #${id} ${title}`));
  const note = conflicts.length > 0 ? [conflictsNote(conflicts.length), ...conflicting] : [];
  return [`${read}: ${added.join(', ') || nothing}.`, ...note].join('\n');
}
