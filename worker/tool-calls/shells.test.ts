import { expect, test } from 'vitest';
import { isCheck, partsOf } from './commands.ts';
import { plainCommand } from './shells.ts';

const { raw } = String;

test.each([
  [raw`C:\Program Files\PowerShell\7\pwsh.exe -Command npm test`, 'npm test'],
  [raw`"C:\\Program Files\\PowerShell\\7\\pwsh.exe" -NoProfile -Command 'npm test'`, 'npm test'],
  [
    raw`powershell.exe -ExecutionPolicy Bypass -Command "Set-Location C:\shop; $env:CI = '1'; dotnet test"`,
    'dotnet test',
  ],
  [raw`pwsh -c "& { pytest -k \"a b\" }"`, 'pytest -k "a b"'],
  [raw`cmd /c npm.cmd run lint`, 'npm run lint'],
  [raw`cmd //c "npm test"`, 'npm test'],
  [raw`C:\Windows\system32\cmd.exe /d /s /c "cd /d C:\shop && cargo.exe test"`, 'cargo test'],
  [raw`cmd /c ""C:\Program Files\nodejs\npm.cmd" test"`, 'npm test'],
  [raw`& "C:\Program Files (x86)\dotnet\dotnet.exe" build; git status`, 'dotnet build; git status'],
  [raw`/bin/zsh -lc 'make check'`, 'make check'],
  [raw`pwsh -Command "a" "b"`, '"a" "b"'],
  [raw`pwsh -File .\build.ps1`, raw`pwsh -File .\build.ps1`],
  [raw`echo cmd /c C:\a.exe`, raw`echo cmd /c C:\a.exe`],
])('%s runs %s', (command, plain) => expect(plainCommand(command)).toBe(plain));

test('a check that PowerShell runs is known as that check', () => {
  const command = raw`C:\Program Files\PowerShell\7\pwsh.exe -Command dir; pytest c:\shop\tests 2>$null | Select-Object -Last 5`;
  const parts = partsOf({ tool: 'Bash', action: 'command', input: { command } }, raw`C:\shop`);
  expect(parts.filter(isCheck)).toEqual(['pytest tests']);
});
