/** `pwsh -NoProfile -Command`, `cmd /d /s /c` and `bash -lc`. Where a list of words was joined, the path has no quotes. */
const SHELL =
  /^(?:& ?)?["']?(?:(?:[a-z]:)?[\\/]+(?:[\w ().-]{1,60}[\\/]+){0,10})?(?:(?:pwsh|powershell)(?:\.exe)?["']?(?: -\w+(?: \w+)?){0,6}? -c(?:ommand)?|cmd(?:\.exe)?["']?(?: \/\w(?::\w+)?){0,4}? \/\/?[ck]|(?:ba|z)?sh(?:\.exe)?["']?(?: -l)? -l?c) +/i;

/** A program that is named by its whole Windows path, at the start of a command or of a part of one. */
const PROGRAM_PATH =
  /(?<=^|[;&|] ?)(?:& ?)?["']?[a-z]:[\\/]+(?:[\w ().-]{1,60}[\\/]+){0,10}([\w.-]{1,60})\.(?:exe|cmd|bat)\b["']?/gi;

/** What PowerShell and cmd do before the work: go to a folder, and set variables. */
const PREAMBLE =
  /^(?:(?:cd \/d|Set-Location|Push-Location|chcp|\$env:\w+ ?=|\$\w+Preference ?=|\[Console\]::)[^;&\n]{0,300}(?:;|&&|\n) *)+/i;

/** The command itself, without the shell that was asked to run it or the folder that its program lies in. */
export function plainCommand(command: string): string {
  const shell = SHELL.exec(command)?.[0];
  const script = shell ? unquoted(command.slice(shell.length).trim()) : command;
  return script
    .replace(PREAMBLE, '')
    .replace(PROGRAM_PATH, '$1')
    .replace(/(?<=(?:^|[;&|] ?)[\w-]{1,60})\.(?:exe|cmd)(?= |$)/gi, '');
}

function unquoted(script: string): string {
  const [, quote, inner = ''] =
    /^(["'])((?:\\"|""|''|(?!\1)[^])*)\1$/.exec(script) ?? /^(")("[^]*)"$/.exec(script) ?? [];
  if (!quote) return /^& ?\{([^]*)\}$/.exec(script)?.[1]?.trim() ?? script;
  return unquoted(inner.replaceAll(`\\${quote}`, quote).trim());
}
