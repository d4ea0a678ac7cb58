// Codex's config.toml, which is edited as text so that the user's comments and order stay.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import * as z from 'zod';
import { newlineOf, type Part } from '../kit/parts.ts';
import { OWN_SCRIPT } from '../kit/scripts.ts';

const table = z.record(z.string(), z.looseObject({})).optional();
const configSchema = z.looseObject({ mcp_servers: table, hooks: z.looseObject({ state: table }).optional() });

/** Cairn's table or one below it, with the line break before it. It ends at the last line that sets a key. */
const OWN_TABLES =
  /(?:^|\r?\n)\[mcp_servers\.cairn(?:\.[^\]\n]+)?\][^\r\n]*(?:(?:\r?\n[ \t]*(?:#[^\r\n]*)?(?=\r?\n))*\r?\n[ \t]*[^\s[#][^\r\n]*)*(?:\r?\n)?/;

export function configOf(text: string): z.output<typeof configSchema> {
  try {
    return configSchema.parse(parse(text.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    // The parser's own message quotes the lines around the fault, which may hold a token.
    const where =
      error instanceof TomlError ? `line ${error.line} is not valid TOML` : 'it does not have Codex’s tables';
    throw new Error(`${where}.`, { cause: error });
  }
}

/** The table of Cairn's MCP server. One of that name which the user wrote stays as it is. */
export function mcpTable(path: string, server: Record<string, unknown>): Part {
  const serverIn = (text: string): Record<string, unknown> | undefined => configOf(text).mcp_servers?.cairn;
  const isOwn = (text: string): boolean => OWN_SCRIPT.test(String(serverIn(text)?.args));

  function remove(text: string): string {
    if (!isOwn(text)) return text;
    let rest = text;
    for (let match; (match = OWN_TABLES.exec(rest));) {
      const [before, after] = [rest.slice(0, match.index), rest.slice(match.index + match[0].length)];
      rest = before + (before && after && !before.endsWith('\n') ? newlineOf(text) : '') + after;
    }
    if (!isDeepStrictEqual(withoutCairn(rest), withoutCairn(text)) || serverIn(rest))
      throw new Error('take mcp_servers.cairn out of it by hand.');
    return rest;
  }

  return {
    path,
    add(text) {
      const present = serverIn(text);
      const current = Object.entries(server).every(([key, value]) => isDeepStrictEqual(present?.[key], value));
      if (current || (present && !isOwn(text))) return text;
      if (/^\ufeff?[ \t]*mcp_servers[ \t]*=/m.test(text))
        throw new Error('its mcp_servers is an inline table, which cannot be added to. Give each server a [table].');
      const rest = remove(text);
      const lines = `${rest ? '\n' : ''}[mcp_servers.cairn]\n${stringify(server).trim()}\n`;
      const added = rest + lines.replaceAll('\n', newlineOf(text));
      configOf(added);
      return added;
    },
    remove,
  };
}

function withoutCairn(text: string): object {
  const { mcp_servers: { cairn: _, ...servers } = {}, ...others } = configOf(text);
  return { servers, others };
}
