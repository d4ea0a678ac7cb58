import * as z from 'zod';
import { parse, reasonOf, Refusal } from '../contract/rpc.ts';
import { settingsSchema, type Settings, type SettingsPatch } from '../contract/settings.ts';
import { readTextIfAny, writeWhole } from './files.ts';

const section = z.record(z.string(), z.unknown());
type Section = z.output<typeof section>;

/** A bad file is refused, not replaced by defaults: those would capture excluded projects. */
export function readSettings(path: string): Settings {
  return readFile(path).settings;
}

/** Changes only the given keys, so that edits made by hand stay. */
export function writeSettings(path: string, patch: SettingsPatch): Settings {
  const written = merge(readFile(path).written, patch);
  const settings = parse(settingsSchema, written);
  writeWhole(path, `${JSON.stringify(written, null, 2)}\n`);
  return settings;
}

function readFile(path: string): { written: Section; settings: Settings } {
  try {
    const text = (readTextIfAny(path) ?? '{}').trim();
    // A crash or an editor can leave it so.
    if (!text) throw new Refusal('it is empty. Put your settings back, or write {} in it for the defaults.');
    const written = parse(section, JSON.parse(text));
    return { written, settings: parse(settingsSchema, written) };
  } catch (error) {
    throw new Refusal(`${path} is not valid: ${reasonOf(error)}`, { cause: error });
  }
}

function merge(base: Section, patch: Section): Section {
  const changed = Object.entries(patch)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]): [string, unknown] => {
      const inner = section.safeParse(value).data;
      return [key, inner ? merge(section.safeParse(base[key]).data ?? {}, inner) : value];
    });
  return Object.fromEntries([...new Map([...Object.entries(base), ...changed])].filter(([, value]) => value !== null));
}
