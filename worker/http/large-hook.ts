// The thread that parses a large hook body, and hands back little more of it than will be stored.
import { answerWith } from '../core/off-thread.ts';
import { abridged } from '../text/abridge.ts';
import { jsonOf } from './exchange.ts';

answerWith((bytes) => abridged(jsonOf(bytes)));
