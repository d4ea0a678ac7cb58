import { nearNames, passwordLiterals } from './secrets/near-password.ts';
import { findRepeats } from './secrets/repeats.ts';
import { callsAndCommands } from './secrets/arguments.ts';
import { assignments } from './secrets/assignments.ts';
import { sessions } from './secrets/commands.ts';
import { scannerFor } from './secrets/cues.ts';
import { findInSource, manifests, namedFiles, type Source } from './secrets/files.ts';
import { keyBlocks } from './secrets/key-blocks.ts';
import { complexPasswords, nearby } from './secrets/nearby.ts';
import { logins, recoveryPhrases } from './secrets/prose.ts';
import type { Span } from './secrets/span.ts';
import { cookies, syntaxes } from './secrets/syntaxes.ts';
import { tables } from './secrets/tables.ts';
import { commonKeys, tokens } from './secrets/tokens.ts';

export const REDACTED = '[redacted]';

const FINDERS = [
  assignments,
  commonKeys,
  keyBlocks,
  namedFiles,
  manifests,
  sessions,
  tables,
  logins,
  nearby,
  ...nearNames,
  passwordLiterals,
  recoveryPhrases,
  complexPasswords,
  cookies,
  ...callsAndCommands,
  ...syntaxes,
];
/** Made at its first use: that takes 15 ms, and most commands redact nothing. */
let findSecrets: ReturnType<typeof scannerFor> | undefined;

/** How far from a secret the words that give it away may be. */
const CONTEXT = 4000;

export function redactSecrets(text: string, source?: Source): string {
  return redactPart(text, [0, text.length], source);
}

/** One part of a text, redacted. It takes time only for that part, and a secret that crosses its edge is still hidden. */
export function redactPart(text: string, [start, end]: Span, source?: Source): string {
  const offset = Math.max(0, start - CONTEXT);
  const around = text.slice(offset, end + CONTEXT);
  const found: Span[] = [];
  findSecrets ??= scannerFor(FINDERS, tokens);
  findSecrets(around, found);
  if (source) findInSource(around, source, found);
  findRepeats(around, found);

  let redacted = '';
  let done = start;
  for (const [from, to] of found.sort(([a], [b]) => a - b)) {
    if (offset + from >= end) break;
    if (offset + to <= done) continue;
    if (offset + from > done || redacted === '') redacted += text.slice(done, offset + from) + REDACTED;
    done = offset + to;
  }
  return redacted + text.slice(done, end);
}
