import type { SourceFormat } from '../../contract/imports.ts';
import type { Core } from '../../core/core.ts';

/** What an importer is handed for one file. */
export interface ImportRun {
  core: Core;
  importId: number;
  /** Keeps notes from the model. */
  local: boolean;
  /** The folders among the paths that the user gave. */
  folders: string[];
  /** Aborted by Stop. A resumed import is handed the file again, which must add nothing twice. */
  signal: AbortSignal;
  /** Call it as the work goes on, with what was done since the last call. */
  progress: (done: { bytes?: number; memories?: number }) => void;
}

/** One kind of source. To turn a file away, throw a Refusal: it is listed by name and the rest go on. */
export interface Importer {
  format: SourceFormat;
  /** Where to look if an import is given no paths. */
  usualPaths?: (core: Core) => string[];
  /** Judges a file by its first 64 KB. */
  recognises(start: Buffer, path: string): boolean;
  /** Files are read in the order of these keys, whatever their kinds. */
  orderOf(path: string, start: Buffer): string;
  read(path: string, run: ImportRun): Promise<void>;
}
