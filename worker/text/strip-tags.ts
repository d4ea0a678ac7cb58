const TAGS = [
  'private',
  'claude-mem-context',
  'system-reminder',
  'system_instruction',
  'system-instruction',
  'persisted-output',
  'cairn-context',
] as const;
type Tag = (typeof TAGS)[number];

const TAG = new RegExp(`<(/?)(${TAGS.join('|')})(?:\\s[^<>]*)?(?<!/)>`, 'gi');

/**
 * Removes these elements with all that they hold, in one linear pass, and leaves `mark` where a private one was. An
 * unclosed `private` hides the rest of the string. Any other unclosed tag is only a mention, and stays.
 */
export function stripTags(input: string, mark = ''): { stripped: string; counts: Partial<Record<Tag, number>> } {
  const counts: Partial<Record<Tag, number>> = {};
  if (!input.includes('<')) return { stripped: input, counts };
  const opened: Partial<Record<Tag, number[]>> = {};
  const hidden: { tag: Tag; start: number; end: number }[] = [];

  const hide = (tag: Tag, start: number, end: number): void => {
    counts[tag] = (counts[tag] ?? 0) + 1;
    for (let last = hidden.at(-1); last && last.end > start; last = hidden.at(-1)) {
      start = Math.min(start, last.start);
      hidden.pop();
    }
    hidden.push({ tag, start, end });
  };

  TAG.lastIndex = 0;
  for (let match; (match = TAG.exec(input));) {
    const tag = match[2]?.toLowerCase() as Tag;
    const starts = (opened[tag] ??= []);
    if (!match[1]) starts.push(match.index);
    else if (starts.length > 0) hide(tag, starts.pop() ?? 0, TAG.lastIndex);
  }
  const unclosed = opened.private?.find((start) => !isMention(input, start));
  if (unclosed !== undefined) hide('private', unclosed, input.length);

  let stripped = '';
  let from = 0;
  for (const { tag, start, end } of hidden) {
    stripped += input.slice(from, start) + (tag === 'private' ? mark : '');
    from = end;
  }
  return { stripped: stripped + input.slice(from), counts };
}

/** A type as in `PKey<Private>` or `<Private as Trait>`, a stand-in as in `<private key>`, or the tag named as code. */
const MENTION = /(?<=\w|::)<Private>(?!\w)|<[Pp]rivate [^<>=]{0,100}\w>|(?<=`)<[Pp]rivate>`/y;

function isMention(input: string, start: number): boolean {
  MENTION.lastIndex = start;
  return MENTION.test(input);
}
