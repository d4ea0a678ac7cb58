// Reads, parses and cleans a large history, while the worker's thread stores it.
import { streamWith } from '../../core/thread-stream.ts';
import { readFiles } from './read-files.ts';

await streamWith(readFiles);
