import { join, sep } from 'node:path';
import type { Core } from '../../core/core.ts';
import { readTextIfAny } from '../../core/files.ts';
import { connectedAt } from '../../privacy/chosen-agents.ts';
import { profilesOf } from '../kit/profiles.ts';
import { geminiFolder } from './layout.ts';

/** Found in the text, so that a slip elsewhere in the file does not switch Cairn back on. */
const OVERRIDES = /"cairn"\s*:\s*\{\s*"overrides"\s*:\s*\[((?:\s*"[^"]*",?)*)/;
/** `!/work/shop/*` turns it off in that folder and below. */
const RULE = /"(!?)([^"*]*)(\*?)"/g;

/** What `gemini extensions disable cairn` has set for this folder. The last rule that fits decides. */
export function switchedOffSince(core: Core, folder: string, transcript = ''): number | undefined {
  const homes = profilesOf(core, 'gemini').map(geminiFolder);
  const home = homes.find((one) => transcript.startsWith(one + sep)) ?? geminiFolder(core);
  const rules = OVERRIDES.exec(readTextIfAny(join(home, 'extensions/extension-enablement.json')) ?? '')?.[1] ?? '';
  const place = `/${folder.replaceAll('\\', '/')}/`.replace(/^\/\/|\/\/$/g, '/');
  const rule = [...rules.matchAll(RULE)].findLast(([, , base = '', below]) =>
    below ? place.startsWith(base) : place === base,
  );
  return rule?.[1] ? (connectedAt(core.db, 'gemini') ?? 0) : undefined;
}
