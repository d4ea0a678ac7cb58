import { field } from '../text/json.ts';
import { sourceOfCommand } from '../text/secrets/commands.ts';
import { isSecretFile, type Source } from '../text/secrets/files.ts';
import type { ToolUse } from './call.ts';

type Use = Pick<ToolUse, 'action' | 'input'>;

function namesSecretFile({ input }: Use): boolean {
  return isSecretFile(field(input, 'file_path', 'path'));
}

/** Whether the text in a call's input is written to a file of secrets. A patch or a command says so by itself. */
export function sourceOfInput(use: Use): Source | undefined {
  return use.action !== 'search' && namesSecretFile(use) ? 'secrets' : undefined;
}

/** Whether a call's output comes from a file of secrets, or from a command that prints them. */
export function sourceOfOutput(use: Use): Source | undefined {
  if (use.action === 'command') return sourceOfCommand(field(use.input, 'command'));
  return namesSecretFile(use) ? 'secrets' : undefined;
}
