import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const UUID = /\b([0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4})-[0-9a-f]{4}-([0-9a-f]{12})\b/g;

/** Grows a Claude Code history to any size. Every copy gets its own ids and project, so none repeats another. */
export function scaleTranscripts(from: string, to: string, megabytes: number): { files: string[]; bytes: number } {
  const sources = readdirSync(from, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ name, text: readFileSync(join(from, name), 'utf8') }));

  const files: string[] = [];
  let bytes = 0;
  for (let copy = 0; bytes < megabytes * 1e6; copy++) {
    const tag = copy.toString(16).padStart(4, '0');
    const retag = (text: string): string => text.replace(UUID, `$1-${tag}-$2`);
    for (const source of sources) {
      const text = retag(source.text)
        .replace(/"(toolu|msg)_/g, `"$1_${tag}`)
        .replace(/"cwd":( ?)"\//g, `"cwd":$1"/copy-${tag}/`);
      const path = join(to, `-copy-${tag}${retag(source.name)}`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      files.push(path);
      bytes += Buffer.byteLength(text);
    }
  }
  return { files, bytes };
}
