import { styleText } from 'node:util';

/** Control characters, which start escape sequences, and the marks that reorder a line. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal will only display. */
export function inert(text: string): string {
  return text.replace(UNSAFE, '\ufffd');
}

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** A line is made of pieces, so that no caller handles an escape sequence and all text is made inert here. */
export type Piece = string | { text: string; style: Style };

export function lineOf(pieces: Piece[], coloured: boolean): string {
  const shown = pieces.map((piece) => {
    if (typeof piece === 'string') return inert(piece);
    return coloured ? styleText(piece.style, inert(piece.text), { validateStream: false }) : inert(piece.text);
  });
  return `${shown.join('')}\n`;
}

export function jsonLineOf(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value).replace(UNSAFE, escape)}\n`;
}
