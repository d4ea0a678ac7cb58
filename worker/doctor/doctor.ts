import { existsSync } from 'node:fs';
import { fine, START, wrong, type Finding } from '../agents/kit/finding.ts';
import type { Args, RequestName, requests, Result } from '../contract/requests.ts';
import { valueOf, type Requester } from '../contract/rpc.ts';
import type { Check, Status } from '../contract/status.ts';
import { heldNote, WHY_HELD } from '../contract/wording.ts';
import type { Core } from '../core/core.ts';
import type { Watcher } from '../history/watcher.ts';
import { checkAgents } from './agents.ts';
import { checkDatabase } from './database.ts';
import { checkObserver, checkResults } from './observer.ts';

/** Checks each part by what it does. Nothing is stored, and no model is called. */
export async function runChecks(
  core: Core,
  request: Requester<typeof requests>,
  watcher: Watcher | undefined,
): Promise<Check[]> {
  async function ask<Name extends RequestName>(name: Name, args: Args<Name>): Promise<Result<Name>> {
    return valueOf(await request(name, args));
  }
  const status = await ask('status', {});
  const findings: Record<string, Finding | Promise<Finding>> = {
    Worker: checkWorker(status),
    ...(await checkAgents(core, status.port !== null)),
    Watcher: checkWatcher(core, watcher, status),
    Observer: checkObserver(core, status),
    Results: ask('jobs.failures', {}).then((failures) => checkResults(core, status, failures)),
    Search: checkSearch(status),
    Database: checkDatabase(core),
  };
  return Promise.all(Object.entries(findings).map(async ([name, finding]) => ({ name, ...(await finding) })));
}

function checkWorker({ port, capturePaused, problems }: Status): Finding {
  if (port === null) return wrong('Cairn is not running, so nothing is recalled.', START);
  if (problems.length > 0) {
    const detail = problems.map(({ message }) => message).join(' ');
    return wrong(detail, 'Remove that cause, then restart the worker.');
  }
  if (capturePaused) return wrong('Capture is paused.', 'Turn off Pause capture in the tray.');
  return fine(`Running on port ${port}.`);
}

function checkWatcher({ settings }: Core, watcher: Watcher | undefined, { heldTurns }: Status): Finding {
  if (heldTurns > 0)
    return wrong(
      `${heldNote(heldTurns)} ${WHY_HELD}`,
      'Take them in or keep them out, in the window or with `cairn held`.',
    );
  if (!settings.watchTranscripts) return fine('Off, by the watchTranscripts setting.');
  if (!watcher) return wrong('Transcripts wait until Cairn runs again.', START);
  const { roots, files } = watcher.state();
  const blind = roots.filter(({ path, watching }) => !watching && existsSync(path)).map(({ path }) => path);
  if (blind.length > 0) {
    return wrong(
      `${blind.join(' and ')} cannot be watched.`,
      'Make it readable, or on Linux raise fs.inotify.max_user_watches. Then restart the worker.',
    );
  }
  const watched = roots.filter(({ watching }) => watching).map(({ path }) => path);
  return fine(
    watched.length > 0
      ? `Watching ${watched.join(' and ')} (transcripts: ${files}).`
      : 'Waiting for a first transcript.',
  );
}

function checkSearch({ semantic }: Status): Finding {
  if (semantic.state === 'broken')
    return wrong(semantic.reason, 'Correct search.modelDir, or turn semantic search off in Settings.');
  return fine(semantic.state === 'ready' ? 'By keyword and meaning.' : 'By keyword.');
}
