import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Import } from '../contract/imports.ts';
import type { Args } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Estimate } from '../contract/usage.ts';
import { plural } from '../contract/wording.ts';
import { statIfAny } from '../core/files.ts';
import type { Link } from './link.ts';
import { ask, canAsk, say } from './terminal.ts';

export type Jobs = Args<'distil.start'>;

/** Both agents name a transcript after its conversation. */
const NAMED_CONVERSATION = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?=\.jsonl$)/;

/** Tells the price of the notes, and on a terminal asks. True if they are to be stored without the model. */
export async function keepsNotesLocal(estimate: Estimate, yes: boolean): Promise<boolean> {
  say(`The model will read these notes: ${price(estimate)}. With --local they are stored without it, at no cost.`);
  if (yes || !canAsk()) return false;
  const answer = await ask('Go on? [y]es, [l]ocally, [N]o: ');
  if (answer !== 'y' && answer !== 'l') throw new Refusal('Nothing was imported.');
  return answer === 'l';
}

/** Tells the price of redoing what is stored from an import's files, on a terminal asks, and queues those jobs. */
export async function startDistilling(link: Link, read: Import, yes: boolean): Promise<Jobs[]> {
  const ways = await Promise.all((await waysToName(link, read)).map((filters) => estimated(link, filters)));
  const { filters, estimate } = ways.reduce((best, way) => (way.estimate.jobs > best.estimate.jobs ? way : best));
  if (estimate.jobs === 0) {
    if (read.messages.pending === 0) say('Nothing is left for the model to redo.');
    return [];
  }
  say(`The model will redo this history: ${price(estimate)}.`);
  if (!yes && canAsk() && (await ask('Go on? [y]es, [N]o: ')) !== 'y') return [];
  for (const filter of filters) await link.ask('distil.start', filter);
  return filters;
}

/**
 * What the files hold may have come with this import, with an earlier one, or by hooks. The imports and the
 * conversations overlap, so they are alternatives: a sum of the two would count jobs twice.
 */
async function waysToName(link: Link, { paths }: Import): Promise<Jobs[][]> {
  if (paths.length === 0) return [[{}]];
  const isGiven = (path: string): boolean => paths.some((given) => join(path, '/').startsWith(join(given, '/')));
  const imports = (await link.ask('imports.list', {})).filter(
    (one) => one.paths.length > 0 && one.paths.every(isGiven),
  );
  const conversations = paths
    .flatMap((path) =>
      statIfAny(path)?.isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : path,
    )
    .flatMap((file) => NAMED_CONVERSATION.exec(file) ?? []);
  return [imports.map(({ id }) => ({ importId: id })), [...new Set(conversations)].map((sessionId) => ({ sessionId }))];
}

async function estimated(link: Link, all: Jobs[]): Promise<{ filters: Jobs[]; estimate: Estimate }> {
  const filters: Jobs[] = [];
  const estimate: Estimate = { jobs: 0, tokens: 0, cost: 0 };
  for (const filter of all) {
    const { jobs, tokens, cost } = await link.ask('distil.estimate', filter);
    if (jobs === 0) continue;
    filters.push(filter);
    estimate.jobs += jobs;
    estimate.tokens += tokens;
    estimate.cost = cost === null || estimate.cost === null ? null : estimate.cost + cost;
  }
  return { filters, estimate };
}

function price({ jobs, tokens, cost }: Estimate): string {
  const dollars = cost === null ? 'price unknown' : cost < 0.01 ? 'under $0.01' : `about $${cost.toFixed(2)}`;
  return `${plural(jobs, 'job')}, about ${plural(tokens, 'token')} (${dollars})`;
}
