import { resolve } from 'node:path';
import type { Import } from '../contract/imports.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Estimate } from '../contract/usage.ts';
import { untilDistilled, untilRead } from './import-progress.ts';
import { withLink, type Context, type Link } from './link.ts';
import { warnOfClaudeMem } from './plugin.ts';
import { ask, canAsk, EXIT, print, printJson, say, stopSignal } from './terminal.ts';
import { count, number, price, size } from './wording.ts';

export interface ImportOptions {
  local?: boolean;
  distil?: boolean;
  yes?: boolean;
}

/** Reads with local jobs alone. Only if the user asked for a model is the store then opened for model jobs. */
export async function importFrom(context: Context, given: string[], options: ImportOptions): Promise<void> {
  const paths = given.map((path) => resolve(path));
  const { read, forModel, stop } = await withLink(context, 'import', (link) => readAll(link, paths, options));
  const { result, pause } =
    forModel.length > 0
      ? await withLink(context, 'distil', (link) => untilDistilled(link, read.id, forModel, stop))
      : { result: read, pause: null };

  if (context.json) printJson(result);
  else if (result.files.total > 0) print(outcome(result));
  else if (result.refused.length === 0) print('Found nothing to import.');
  for (const { path, reason } of result.refused) say(`Refused ${path}: ${reason}`);
  if (result.messages.failed > 0) say('`cairn doctor` and the Activity view say why messages failed.');
  if (pause) say(`The queue is paused, and keeps the rest for when Cairn next runs: ${pause.reason}`);

  const stopped = stop.aborted || result.state === 'stopped';
  if (stopped) say('Stopped. Run the same command to go on.');
  if (stop.aborted) process.exitCode = EXIT.interrupted;
  else if (stopped || pause || result.refused.length + result.messages.failed > 0) process.exitCode = EXIT.failed;
}

/** `forModel` holds the imports whose jobs now wait for the model. */
async function readAll(
  link: Link,
  paths: string[],
  options: ImportOptions,
): Promise<{ read: Import; forModel: number[]; stop: AbortSignal }> {
  if (options.distil && (await link.ask('status', {})).observer === 'local') {
    throw new Refusal('--distil needs a model. Choose one in Settings, or set observer.kind in settings.json.');
  }
  const { estimate, files } = await link.ask('imports.plan', { paths });
  const local = options.local || (estimate?.jobs ? await keepsNotesLocal(estimate, options) : false);

  const stop = stopSignal();
  const { id } = await link.ask('imports.start', { paths, local });
  const read = await untilRead(link, id, stop);
  if (files['claude-mem'] > 0) warnOfClaudeMem(await link.ask('plugin.status', {}));
  if (read.state === 'stopped' || stop.aborted) return { read, forModel: [], stop };

  const notes = !local && estimate && read.messages.pending > 0 ? [id] : [];
  return { read, forModel: [...notes, ...(options.distil ? await startDistilling(link, read, options) : [])], stop };
}

async function keepsNotesLocal(estimate: Estimate, { yes }: ImportOptions): Promise<boolean> {
  say(`The model will read these notes: ${price(estimate)}. With --local they are stored without it, at no cost.`);
  if (yes || !canAsk()) return false;
  const answer = await ask('Go on? [y]es, [l]ocally, [N]o: ');
  if (answer !== 'y' && answer !== 'l') throw new Refusal('Nothing was imported.');
  return answer === 'l';
}

async function startDistilling(link: Link, read: Import, { yes }: ImportOptions): Promise<number[]> {
  const estimate = await link.ask('distil.estimate', { importId: read.id });
  if (estimate.jobs === 0) {
    say('Nothing is left for the model to redo.');
    return [];
  }
  say(`The model will redo this history: ${price(estimate)}.`);
  if (!yes && canAsk() && (await ask('Go on? [y]es, [N]o: ')) !== 'y') return [];
  await link.ask('distil.start', { importId: read.id });
  return [read.id];
}

function outcome({ files, bytes, messages, memories }: Import): string {
  const { summarized, ...others } = messages;
  const added = [
    ...(memories > 0 ? [`${count(memories, 'memory', 'memories')} brought over`] : []),
    ...(summarized > 0 ? [`${count(summarized, 'message')} summarized`] : []),
    ...Object.entries(others).flatMap(([status, total]) => (total > 0 ? [`${number(total)} ${status}`] : [])),
  ];
  return `Read ${count(files.done, 'file')} (${size(bytes.done)}): ${added.join(', ') || 'nothing new'}.`;
}
