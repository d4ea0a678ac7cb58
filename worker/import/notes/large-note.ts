// The thread that cleans and splits a large notes file.
import { answerWith } from '../../core/off-thread.ts';
import { cleanChunks } from './clean-chunks.ts';

answerWith(cleanChunks);
