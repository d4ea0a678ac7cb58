/** A line of a report that the command colours, and an MCP tool gives as it is. */
export interface TextLine {
  text: string;
  tone?: 'heading' | 'minor' | 'failing' | 'open';
  /** Follows the text, less prominently. */
  aside?: string;
  /** The memory that the line comes from, which the window links to. */
  memoryId?: number;
}

export const BLANK: TextLine = { text: '' };

/** A line break in captured text could pass for another line of the report. */
export function flat(text: string): string {
  return text.replace(/\s*[\n\r\u2028\u2029]\s*|\t/g, ' ');
}

export function plainText(lines: TextLine[]): string {
  return lines.map(({ text, aside = '' }) => flat(text + aside)).join('\n');
}
