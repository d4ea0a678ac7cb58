import type { SourceFormat } from '../../contract/imports.ts';
import { reasonOf, Refusal } from '../../contract/rpc.ts';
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
export type Importer = {
  format: SourceFormat;
  /** Where to look if an import is given no paths. */
  usualPaths?: (core: Core) => string[];
  /** Judges a file by its first 64 KB. */
  recognises(start: Buffer, path: string): boolean;
  /** Files are read in the order of these keys, whatever their kinds. */
  orderOf(path: string, start: Buffer): string;
} & (
  | { read: (path: string, run: ImportRun) => Promise<void> }
  /** For a kind whose files are many and small. If it returns early, it is handed the rest again. */
  | { readAll(files: SourceFile[], run: ManyRun): Promise<void> }
);

export interface SourceFile {
  path: string;
  bytes: number;
}

export interface ManyRun extends ImportRun {
  /** Call it for each file in turn, once all of that is committed. */
  ended: (failure?: Failure) => void;
}

/** Why a file was turned away, in a form that can pass between threads. */
export interface Failure {
  reason: string;
  bug?: unknown;
}

export function failureOf(error: unknown): Failure {
  const isExpected = error instanceof Refusal || (error instanceof Error && 'errno' in error);
  return { reason: reasonOf(error), bug: isExpected ? undefined : error };
}
