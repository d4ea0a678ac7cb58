import { existsSync } from 'node:fs';
import type { Args, RequestName, requests, Result } from '../contract/requests.ts';
import { valueOf, type Requester } from '../contract/rpc.ts';
import type { Check, Status } from '../contract/status.ts';
import type { Core } from '../core/core.ts';
import { findClaude, tooOld } from '../observer/claude/executable.ts';
import type { Watcher } from '../transcripts/watcher.ts';
import { fine, wrong, type Finding } from './check.ts';
import { checkDatabase } from './database.ts';
import { checkHook } from './hook.ts';
import { checkObserver, checkResults } from './observer.ts';

const START = 'Start Cairn: run `cairn`, or without a window `cairn serve`.';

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
    'Claude Code': checkClaude(core),
    Plugin: checkPlugin(request),
    Hook: status.port === null ? wrong('There is no worker to answer it.', START) : checkHook(core),
    Watcher: checkWatcher(core, watcher),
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

async function checkClaude(core: Core): Promise<Finding> {
  const claude = await findClaude(core);
  if (!claude.ok)
    return wrong(claude.reason, `Install Claude Code, or set observer.executable in ${core.paths.settings}.`);
  const { path, version } = claude.value;
  const outdated = tooOld(version, core.settings.observer.kind === 'claude' ? 'observer' : 'plugin');
  return outdated ? wrong(outdated, 'Run `claude update`.') : fine(`Version ${version}, at ${path}.`);
}

async function checkPlugin(request: Requester<typeof requests>): Promise<Finding> {
  const reply = await request('plugin.status', {});
  if (!reply.ok) return wrong(reply.reason, 'Correct that file, then run `cairn connect`.');
  if (!reply.value.connected) return wrong("Cairn's plugin is not on in Claude Code.", 'Run `cairn connect`.');
  return reply.value.claudeMemEnabled
    ? wrong(
        "claude-mem's plugin is on too, so both capture and inject.",
        'Bring its memories over with `cairn import`, then turn it off with /plugin in Claude Code.',
      )
    : fine('Installed and on.');
}

function checkWatcher({ settings }: Core, watcher: Watcher | undefined): Finding {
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
