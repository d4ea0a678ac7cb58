import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import { decode } from '../core/files.ts';
import type { Env } from '../core/paths.ts';
import { shellQuote } from '../text/shell.ts';
import { canAsk, Misuse } from './terminal.ts';

/** Lets the user edit a text, and hands it to `save`. If that fails, their file stays and the error names it. */
export async function inEditor<Value>(
  env: Env,
  text: string,
  save: (edited: string) => Promise<Value>,
): Promise<Value> {
  const windows = process.platform === 'win32';
  const editor = env.VISUAL || env.EDITOR || (canAsk() && (windows ? 'notepad' : 'vi'));
  if (!editor) throw new Misuse('Say what to change with an option such as --text, or set EDITOR.');
  const folder = mkdtempSync(join(tmpdir(), 'cairn-edit-'));
  const file = join(folder, 'memory.txt');
  writeFileSync(file, text, { mode: 0o600 });
  // As in git, the variable is a command line, such as `code --wait`.
  const line = `${editor} ${windows ? `"${file}"` : shellQuote(file, 'sh')}`;
  const { status } = spawnSync(line, { shell: true, stdio: 'inherit', env });
  const edited = decode(readFileSync(file));
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    if (status !== 0)
      throw new Refusal(`The editor (${editor}) failed, so nothing was saved. Check EDITOR and VISUAL.`);
    const saved = await save(edited);
    discard();
    return saved;
  } catch (error) {
    if (edited === text) discard();
    throw edited === text ? error : new Refusal(`${reasonOf(error)} Your text is kept in ${file}`, { cause: error });
  }
}
