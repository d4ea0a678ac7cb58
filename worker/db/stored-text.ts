/** A table's columns of captured text, for a pass that rewrites them all. The folder that owns the table describes them. */
export interface StoredText {
  /** Selects `key` and those columns from the first row after the key `?`. Keys start above `''` or 0. */
  next: string;
  firstKey: number | string;
  /** The columns that hold JSON. */
  json?: string[];
  /** Takes the row as named parameters. */
  update: string;
}
