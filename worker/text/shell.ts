/** One word for a POSIX shell, or for PowerShell, which also takes curly quotes for quotes. */
export function shellQuote(word: string, shell: 'sh' | 'powershell' = 'sh'): string {
  if (/^[\w/.-]+$/.test(word)) return word;
  return `'${shell === 'sh' ? word.replaceAll("'", String.raw`'\''`) : word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
