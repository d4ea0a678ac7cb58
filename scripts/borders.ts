// What the ordered list in layers.ts allows. Paths are relative to the repository, with forward slashes.
import { posix } from 'node:path';
import { LAYERS, type Layer } from './layers.ts';

const WRITE =
  /\b(?:INSERT(?: OR \w+)? INTO|REPLACE INTO|(?<!DO )UPDATE(?: OR \w+)?|DELETE FROM)\s+(?:\w+\.)?(\w*(?:\$\{)?)/g;

const AGENT_FOLDER = /^worker\/agents\/(?!kit$)/;
/** Besides the list of agents: claude-mem recorded Claude Code's prompts, and the sample is a conversation of it. */
const KNOW_AN_AGENT = new Set(['worker/agents', 'worker/import/claude-mem', 'worker']);

function layerOf(folder: string): Layer | undefined {
  const named = (name: string): Layer | undefined => LAYERS.find((layer) => layer.folder === name);
  return named(folder) ?? named(`${posix.dirname(folder)}/*`);
}

/** Why this file may not have this import, if it may not. */
export function importFault(file: string, specifier: string): string | undefined {
  const [from, to] = [posix.dirname(file), posix.dirname(posix.join(posix.dirname(file), specifier))];
  if (!specifier.startsWith('.') || from === to || [from, to].includes('.')) return undefined;
  const [own, other] = [layerOf(from), layerOf(to)];
  if (!own || !other) return `${own ? to : from} has no place in scripts/layers.ts.`;
  if (LAYERS.indexOf(other) >= LAYERS.indexOf(own))
    return `${from} may not import ${to}, which does not come before it in scripts/layers.ts.`;
  if (own.sees && !own.sees.includes(to)) return `${from} is a library, and may not import ${to}.`;
  if (from.startsWith('renderer') && !to.startsWith('renderer') && to !== 'worker/contract')
    return 'The window imports only worker/contract.';
  if (from.startsWith('worker') && AGENT_FOLDER.test(to) && !KNOW_AN_AGENT.has(from))
    return `${from} may reach an agent only through worker/agents/agents.ts.`;
  return undefined;
}

/** Why this file may not hold this text, if it is SQL that writes another folder's table. */
export function writeFault(file: string, text: string): string | undefined {
  const folder = posix.dirname(file);
  if (!folder.startsWith('worker') || folder.startsWith('worker/db/migrations')) return undefined;
  for (const [, table = ''] of text.matchAll(WRITE)) {
    if (table.endsWith('${')) return 'Spell out the name of a table that is written, so that its owner can be checked.';
    const owner = LAYERS.find(({ writes }) => writes?.includes(table))?.folder;
    if (owner !== folder)
      return `${table} is written only by ${owner ?? 'the folder that scripts/layers.ts names for it'}.`;
  }
  return undefined;
}
