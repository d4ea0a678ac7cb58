import { statSync } from 'node:fs';
import { join } from 'node:path';
import { serve, status, succeed, untilDrained } from '../support/cairn.ts';
import { postHook } from '../support/hook.ts';
import { observerReply, type ModelRequest } from '../support/mock-model.ts';
import { CORPUS, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { workload } from '../support/workload.ts';
import { atMost, type Figure, type Size } from './figures.ts';

const SETTINGS = { observer: { kind: 'claude' }, budget: { dailyTokens: 1e9 } } as const;

/** Three observations for each batch, in the batch's own words, so that every audit has full shortlists. */
function wordyReply(request: ModelRequest): string {
  if (request.task?.kind !== 'extract') return observerReply(request);
  const words = request.task.text.replace(/<[^>]*>|[<>&]/g, ' ').split(/\s+/);
  const passage = (from: number, length: number): string => words.slice(from, from + length).join(' ');
  return [0, 1, 2]
    .map(
      (n) =>
        `<observation><title>${n} ${passage(n * 20, 10)}</title><narrative>${n} ${passage(n * 20, 60)}</narrative></observation>`,
    )
    .join('');
}

const megabytes = ({ model }: Sandbox): number =>
  model.requests.reduce((sum, { raw }) => sum + Buffer.byteLength(raw), 0) / 1e6;

/** What the model is sent, through real SDK children, and the disk that the calls take. */
export default async function cost(size: Size): Promise<Figure[]> {
  const scales = { small: [1], usual: [1, 10], large: [10] }[size];
  const figures: Figure[] = [];
  for (const scale of scales) figures.push(...(await ofWorkload(scale)));
  return CORPUS && size === 'usual' ? [...figures, ...(await ofTranscripts(join(CORPUS, 'transcripts')))] : figures;
}

async function ofWorkload(scale: number): Promise<Figure[]> {
  const sandbox = await createSandbox(SETTINGS);
  try {
    sandbox.model.respond = wordyReply;
    const served = await serve(sandbox);
    for (const event of workload({ calls: 100 * scale, prompts: 10 * scale, cwd: sandbox.project })) {
      await postHook(sandbox, { ...event });
      if (event.hook_event_name === 'Stop') await untilDrained(sandbox);
    }
    await served.stop();
    return [
      atMost(
        `Model requests for ${100 * scale} calls in ${10 * scale} turns`,
        sandbox.model.requests.length,
        'requests',
        30 * scale,
      ),
      atMost('Bytes in them', megabytes(sandbox), 'MB', (3 * scale) / 10),
      { name: 'The database afterwards', value: statSync(join(sandbox.data, 'cairn.db')).size / 1e6, unit: 'MB' },
    ];
  } finally {
    await sandbox.close();
  }
}

async function ofTranscripts(folder: string): Promise<Figure[]> {
  const sandbox = await createSandbox(SETTINGS);
  try {
    sandbox.model.respond = wordyReply;
    await succeed(sandbox, ['import', folder, '--distil', '--yes']);
    await serve(sandbox);
    const hundreds = (await status(sandbox)).toolCalls.paired / 100;
    return [
      {
        name: 'Model requests for real transcripts, per 100 calls',
        value: sandbox.model.requests.length / hundreds,
        unit: 'requests',
      },
      { name: 'Bytes in them, per 100 calls', value: megabytes(sandbox) / hundreds, unit: 'MB' },
    ];
  } finally {
    await sandbox.close();
  }
}
