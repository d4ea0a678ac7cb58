import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reasonOf, Refusal } from '../../contract/rpc.ts';
import { readTextIfAny, realPath, statIfAny, writeWhole } from '../../core/files.ts';
import { keyOf } from '../../text/text.ts';
import type { Plugin } from './agent.ts';
import type { Made, Part } from './parts.ts';
import type { Profile } from './profiles.ts';
import { missingTool, scriptsFolder, writeScripts } from './scripts.ts';

interface Recipe extends Pick<Plugin, 'advice' | 'awaitsApproval'> {
  parts(profile: Profile): Part[];
}

interface Edit {
  part: Part;
  before: string;
  after: string;
  made: Made;
}

/** The plugin of an agent that is connected by writing files, with none of its own commands run. */
export function pluginOf(recipe: Recipe): Plugin {
  /** All are worked out before any is made, so that one bad file leaves every file as it was. */
  const edits = (profile: Profile, how: 'add' | 'remove', parts = recipe.parts(profile)): Edit[] =>
    parts.map((part) =>
      about(part, () => {
        const made: Made = new Set(JSON.parse(readTextIfAny(recordOf(profile, part)) ?? '[]') as string[]);
        const before = existsSync(part.path) ? readFileSync(part.path, 'utf8') : '';
        return { part, before, after: part[how](before, made), made };
      }),
    );

  return {
    advice: recipe.advice,
    awaitsApproval: recipe.awaitsApproval,
    isConnected: (profile) => edits(profile, 'add').every(({ before, after }) => before === after),
    async connect(_core, profile) {
      const missing = missingTool(profile.env);
      if (missing) throw new Refusal(`${missing.reason} ${missing.fix}`);
      const planned = edits(profile, 'add');
      writeScripts(profile);
      for (const edit of planned) about(edit.part, () => add(profile, edit));
    },
    async disconnect(_core, profile) {
      for (const edit of edits(profile, 'remove').reverse()) about(edit.part, () => remove(profile, edit));
    },
    refresh(profile) {
      const installed = recipe.parts(profile).filter((part) => existsSync(recordOf(profile, part)));
      if (installed.length > 0) writeScripts(profile);
      const own = installed.filter((part) => part.own && existsSync(part.path));
      for (const edit of edits(profile, 'add', own)) about(edit.part, () => write(edit));
    },
  };
}

function about<Value>({ path }: Part, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new Refusal(`${path} cannot be changed: ${reasonOf(error)}`, { cause: error });
  }
}

/** Where it is noted what was made for a part. It holds none of the file's text, which may have tokens. */
function recordOf({ paths }: Profile, { path }: Part): string {
  return join(scriptsFolder(paths), `made-${Buffer.from(keyOf(path), 'base64url').toString('hex')}.json`);
}

function add(profile: Profile, edit: Edit): void {
  const { part, made } = edit;
  for (let path = part.path; !existsSync(path); path = dirname(path)) made.add(path);
  writeWhole(recordOf(profile, part), JSON.stringify([...made]));
  mkdirSync(dirname(part.path), { recursive: true });
  write(edit);
}

function remove(profile: Profile, edit: Edit): void {
  const { part, before, after, made } = edit;
  if (!after && (made.has(part.path) || (part.own && before))) rmSync(part.path, { force: true });
  else write(edit);
  for (let folder = dirname(part.path); made.has(folder); folder = dirname(folder))
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  rmSync(recordOf(profile, part), { force: true });
}

/** A link into the user's dotfiles stays a link, and the file keeps its mode. */
function write({ part: { path }, before, after }: Edit): void {
  if (after !== before) writeWhole(realPath(path), after, statIfAny(path)?.mode);
}
