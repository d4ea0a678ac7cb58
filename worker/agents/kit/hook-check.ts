import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SECOND } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import { fine, wrong, type Finding } from './finding.ts';
import { missingTool } from './scripts.ts';

const ANSWERED = 'http.server.response.finish';

/**
 * Runs an installed script as its agent does, on an event that Cairn has no use for. The script is silent and
 * exits 0 whatever happens, so the proof is this worker's own answer to that very request.
 */
export async function checkHook(
  core: Core,
  agent: string,
  script: string,
  command = script,
  args: string[] = [],
): Promise<Finding> {
  const probe = `cairn-doctor-${randomUUID()}`;
  const connect = `\`cairn connect ${agent}\``;
  let answer: number | undefined;
  const listen = (message: unknown): void => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    if (request.headers['x-cairn-project-dir'] === probe) answer = response.statusCode;
  };

  subscribe(ANSWERED, listen);
  const start = performance.now();
  const failure = await new Promise<Error | null>((resolve) => {
    const options = {
      env: { ...core.env, CAIRN_OFF: '', CLAUDE_PROJECT_DIR: probe },
      timeout: 10 * SECOND,
      windowsHide: true,
    };
    execFile(command, args, options, resolve)
      .stdin?.on('error', resolve)
      .end(JSON.stringify({ hook_event_name: 'Probe', session_id: probe, sessionId: probe, cwd: core.paths.data }));
  }).finally(() => unsubscribe(ANSWERED, listen));

  if (answer !== undefined && answer < 300) return fine(`Answered in ${Math.round(performance.now() - start)} ms.`);
  if (answer !== undefined) return wrong(`The worker answered the hook with ${answer}.`, 'Restart the worker.');
  if (!existsSync(script)) return wrong('The hook script is missing.', `Run ${connect}.`);
  const missing = missingTool(core.env);
  if (missing) return wrong(missing.reason, missing.fix);
  return failure
    ? wrong(
        `The hook script did not run: ${failure.message.trim()}`,
        `Check that ${command} can be run, then run ${connect}.`,
      )
    : wrong('The hook script ran, but did not reach the worker.', `Restart the worker, then run ${connect}.`);
}
