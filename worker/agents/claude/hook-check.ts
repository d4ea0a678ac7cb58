import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SECOND } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import { hookCommand, hookScript, missingTool } from './plugin-folder.ts';
import { fine, wrong, type Finding } from '../kit/finding.ts';

const ANSWERED = 'http.server.response.finish';

/**
 * Runs the installed script as Claude Code does, on the end of a conversation that never was. The script is silent and
 * exits 0 whatever happens, so the proof is this worker's own answer to that very request.
 */
export async function checkHook(core: Core): Promise<Finding> {
  const { command, args } = hookCommand(core.paths);
  const probe = `cairn-doctor-${randomUUID()}`;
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
      .end(JSON.stringify({ hook_event_name: 'SessionEnd', session_id: probe, cwd: core.paths.data }));
  }).finally(() => unsubscribe(ANSWERED, listen));

  if (answer !== undefined && answer < 300) return fine(`Answered in ${Math.round(performance.now() - start)} ms.`);
  if (answer !== undefined) return wrong(`The worker answered the hook with ${answer}.`, 'Restart the worker.');
  if (!existsSync(hookScript(core.paths))) return wrong('The hook script is missing.', 'Run `cairn connect`.');
  const missing = missingTool(core.env);
  if (missing) return wrong(missing.reason, missing.fix);
  return failure
    ? wrong(
        `The hook script did not run: ${failure.message.trim()}`,
        `Check that ${command} can be run, then run \`cairn connect\`.`,
      )
    : wrong('The hook script ran, but did not reach the worker.', 'Restart the worker, then run `cairn connect`.');
}
