import type { FailureGroup } from '../contract/activity.ts';
import type { Pause, Status } from '../contract/status.ts';
import { localTime } from '../contract/wording.ts';
import { HOUR } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { apiKey } from '../observer/call/api-key.ts';
import { fine, wrong, type Finding } from '../agents/kit/finding.ts';

const PAUSE_FIXES: Record<Pause['cause'], string> = {
  provider: 'Remove that cause, or choose another observer in Settings. The queue tries again by itself.',
  budget: 'Raise budget.dailyTokens, process the backlog locally from the Activity view, or wait until tomorrow.',
  storage: 'Remove that cause. The queue tries again by itself.',
};

export function checkObserver(core: Core, { paused, port }: Status): Finding {
  const { settings, paths } = core;
  const { kind, auth, model, baseUrl } = settings.observer;
  if (paused) return wrong(`The queue is paused: ${paused.reason}`, PAUSE_FIXES[paused.cause]);
  if (kind === 'local') return fine('Local: no model, no cost.');
  if (kind === 'openai') {
    return baseUrl && model
      ? fine(`${model} at ${new URL(baseUrl).host}.`)
      : wrong('The endpoint or its model is not set.', `Set observer.baseUrl and observer.model in ${paths.settings}.`);
  }
  if (auth === 'claude-code') return fine('Claude, signed in as Claude Code is.');
  if (apiKey(core, 'anthropic')) return fine('Claude, with an API key.');
  return wrong(
    `There is no Anthropic API key${port === null ? ' here; one saved in the app is seen only while the app runs' : ''}.`,
    'Save one in Settings, set ANTHROPIC_API_KEY, or set observer.auth to "claude-code".',
  );
}

/** Judged by what was last stored, since every other part can look well while nothing comes of it. */
export function checkResults({ db, clock }: Core, status: Status, [commonest]: FailureGroup[]): Finding {
  const { messages, lastStoredAt, port } = status;
  const last = lastStoredAt === null ? 'Nothing is stored yet.' : `The last was stored at ${localTime(lastStoredAt)}.`;
  if (commonest) {
    return wrong(
      `${last} Failed messages: ${messages.failed}. The commonest reason: ${commonest.reason}`,
      commonest.retryable ? 'Retry or dismiss them in the Activity view.' : 'Dismiss them in the Activity view.',
    );
  }
  const dueSince = db.value<number | null>("SELECT min(run_at) FROM jobs WHERE phase = 'queued'") ?? Infinity;
  if (Math.max(dueSince, lastStoredAt ?? 0) < clock.now() - HOUR) {
    return wrong(
      `${last} Messages waiting since ${localTime(dueSince)}: ${messages.pending}.`,
      port === null ? 'Start Cairn.' : 'See to the observer, or restart the worker.',
    );
  }
  return fine(last);
}
