// Two writers at once, or a crash, can leave several records on one line, or a part of one beside a whole one.

/** What a damaged text shows of itself, in the words that the agents' formats share. */
const SIGNS = {
  private: /(?:<|\\u003c)private/i,
  result: /"(?:tool[._]result|\w+_call_output)"/,
  prompt: /"(?:user|user[._]message|queued_command)"/,
  other: /"(?:assistant|progress|system|api-request[\w-]*|tool[._]\w+|\w+_call|reasoning|token_count)"/,
};

/** A record that starts in the middle of a line, where no key or list leads up to it. */
const RUN_TOGETHER = /[^:,[]\{"\w/;

/** For a line that would be passed over unparsed. */
export function mayHideRecord(text: string): boolean {
  return RUN_TOGETHER.test(text) || SIGNS.private.test(text);
}

/** Whether a damaged record may have been a private prompt; `unknown` if too little is left to tell what it was. */
export function mayBePrivatePrompt(remains: string, { whole }: { whole: boolean }): boolean | 'unknown' {
  if (SIGNS.private.test(remains)) return true;
  if (whole) return false;
  if (SIGNS.prompt.test(remains) && !SIGNS.result.test(remains)) return true;
  return SIGNS.result.test(remains) || SIGNS.other.test(remains) ? false : 'unknown';
}

/** Cuts a line that is not JSON into the objects at its start, what lies between, and the objects at its end. */
export function piecesOf(line: string): string[] {
  const [front, back]: [string[], string[]] = [[], []];
  let [from, to] = [0, line.length];
  for (let end; (end = closerOf(line, from, 1, to)) !== undefined; from = end + 1)
    front.push(line.slice(from, end + 1));
  for (let start; (start = closerOf(line, to - 1, -1, from - 1)) !== undefined; to = start) {
    // A record that was cut short may end with an object of its own.
    if (start > from && ':,['.includes(line.charAt(start - 1))) break;
    back.push(line.slice(start, to));
  }
  return [...front, line.slice(from, to), ...back.reverse()].filter((piece) => piece.trim());
}

/** Walks from the brace at one end of an object to the brace at its other end. */
function closerOf(line: string, first: number, step: 1 | -1, limit: number): number | undefined {
  const [open, close] = step === 1 ? '{}' : '}{';
  let depth = 0;
  let inString = false;
  for (let at = first; at !== limit; at += step) {
    const character = line.charAt(at);
    if (depth === 0 && character !== open && character.trim()) return undefined;
    if (character === '"' && !isEscaped(line, at)) inString = !inString;
    else if (!inString && character === open) depth++;
    else if (!inString && character === close && --depth === 0) return at;
  }
  return undefined;
}

function isEscaped(line: string, at: number): boolean {
  let before = at - 1;
  while (line[before] === '\\') before--;
  return (at - before) % 2 === 0;
}
