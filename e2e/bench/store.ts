import { writeFileSync } from 'node:fs';
import { DIMENSIONS, MODEL_FILES } from '../../worker/search-engine/model.ts';
import { adoptModel, nextUnembedded, putVectors } from '../../worker/search-engine/vectors.ts';
import { embeddingModel } from '../support/embedding-model.ts';
import { Core } from '../../worker/core/core.ts';
import { createSearch } from '../../worker/search/search.ts';
import { serve, untilDrained } from '../support/cairn.ts';
import { takeCall, takePrompt, takeReply } from '../support/from-claude.ts';
import { seeded } from '../support/random.ts';
import type { Sandbox } from '../support/sandbox.ts';
import type { Size } from './figures.ts';
import { seededFile, seededQuery, seedMemories } from './seed.ts';

export const ROWS: Record<Size, number> = { small: 1000, usual: 100_000, large: 1_000_000 };
const MESSAGES_PER_TURN = 20;

/** Fills the sandbox's store with memories, and with messages that are summarized. All of it is searchable. */
export async function fillStore(sandbox: Sandbox, memories: number, messages = 0): Promise<void> {
  const core = new Core({ env: sandbox.env, lock: true });
  const random = seeded(3);
  seedMemories(core, memories);
  core.db.transaction(() => {
    for (let turn = 0; turn < messages / MESSAGES_PER_TURN; turn++) {
      const origin = { sessionId: `worked-${Math.floor(turn / 5)}`, cwd: sandbox.project, promptId: `turn-${turn}` };
      takePrompt(core, { ...origin, text: seededQuery(random) });
      for (let call = 2; call < MESSAGES_PER_TURN; call++) {
        const use = { tool: 'Bash', input: { command: `npx vitest run ${seededFile(random)}` } };
        const result = { response: seededQuery(random), isError: false };
        takeCall(core, { ...origin, toolUseId: `call-${turn}-${call}`, use, result });
      }
      takeReply(core, { ...origin, text: seededQuery(random) });
    }
  });
  const search = createSearch(core, { background: false });
  await search.catchUp();
  await search.close();
  core.close();
  if (messages === 0) return;

  const worker = await serve(sandbox);
  await untilDrained(sandbox, 1800);
  await worker.stop();
}

/** The real model embeds each query. The stored vectors are random: they cost a search the same, and take no hours to make. */
export async function turnOnVectors({ db, paths }: Core): Promise<void> {
  const modelDir = await embeddingModel();
  const random = seeded(4);
  adoptModel(db, MODEL_FILES.weights.sha256);
  const noise = Float32Array.from({ length: 1_000_000 }, () => (random.next() - 0.5) * Math.sqrt(12 / DIMENSIONS));
  const vector = (start = random.int(0, noise.length - DIMENSIONS)): Float32Array =>
    noise.subarray(start, start + DIMENSIONS);
  for (let batch; (batch = nextUnembedded(db, 20_000)).length > 0;) {
    db.transaction(() => batch.forEach(({ id }) => putVectors(db, id, id % 4 ? [vector()] : [vector(), vector()])));
  }
  writeFileSync(paths.settings, JSON.stringify({ port: 0, search: { modelDir } }));
}
