import { OWN_SCRIPT } from './scripts.ts';

/**
 * What Cairn made in the course of connecting, which the text alone does not tell from what the user had: an empty
 * section, say. Disconnecting takes away just those.
 */
export type Made = Set<string>;

/** Cairn's share of one file of an agent's settings. Both functions throw if they cannot make sense of the text. */
export interface Part {
  path: string;
  /** The whole file is Cairn's, so an upgrade may rewrite it. */
  own?: boolean;
  /** The text with Cairn's share. It is the same text if that is there already. A missing file is empty. */
  add(text: string, made: Made): string;
  remove(text: string, made: Made): string;
}

export function ownFile(path: string, content: string): Part {
  return {
    path,
    own: true,
    add(text) {
      if (text.trim() && !OWN_SCRIPT.test(text)) throw new Error('it is not Cairn’s. Rename it.');
      return content;
    },
    remove: (text) => (OWN_SCRIPT.test(text) ? '' : text),
  };
}

export function ownJson(path: string, value: object): Part {
  return ownFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
