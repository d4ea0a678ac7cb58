// The answer to "why is this file like this?", as the command and the MCP tool word it.
import { BLANK, type TextLine } from './text-lines.ts';
import type { FileChange, FileStory } from './why.ts';
import { dayOf, plural } from './wording.ts';

/** `withIds` names each conversation by the id that commands take. */
export function whyLines({ path, notes, changes, earlier }: FileStory, withIds = true): TextLine[] {
  if (notes.length + changes.length === 0) return [{ text: `No recorded turn changed ${path}.` }];
  const said = new Set<string>();
  /** Later words often bear on many turns, and are quoted at the first. */
  const remarkLines = (remarks: string): TextLine[] =>
    remarks.split(/(?<=\]) (?=\[(?:Later|The user))/).flatMap((remark): TextLine | [] => {
      const isRepeat = remark.startsWith('[Later') && said.has(remark);
      said.add(remark);
      return remark && !isRepeat ? { text: `  ${remark}`, tone: 'open' } : [];
    });
  const noted = notes.flatMap(({ id, kind, type, at, title, preview, remarks }): TextLine[] => [
    { text: `- #${id} ${type ?? kind}, ${dayOf(at)}: ${title}`, memoryId: id },
    ...(preview === title ? [] : [{ text: `  ${preview}` }]),
    ...remarkLines(remarks),
  ]);
  const conversations = changes.flatMap((change, index): TextLine[] => {
    const { sessionId, conversation, branch } = change;
    const before = changes[index - 1];
    const about = [branch, withIds && sessionId].filter(Boolean).join(' · ');
    const opening: TextLine[] = [
      BLANK,
      { text: `## ${conversation || 'Untitled conversation'}`, tone: 'heading', aside: about && ` (${about})` },
    ];
    return [
      ...(before?.sessionId === sessionId && before.branch === branch ? [] : opening),
      ...changeLines(change),
      ...remarkLines(change.remarks),
    ];
  });
  return [
    { text: `# ${path}`, tone: 'heading', aside: changes.length > 1 ? ' (latest first)' : '' },
    ...(notes.length > 0 ? [BLANK, { text: '## Noted about it', tone: 'heading' as const }] : []),
    ...noted,
    ...conversations,
    ...(earlier > 0
      ? [BLANK, { text: `${plural(earlier, 'earlier turn')} changed it too. A higher limit shows more.` }]
      : []),
  ];
}

function changeLines({ memoryId, at, title, request, leadUp, reason, commits }: FileChange): TextLine[] {
  const opening = `- #${memoryId}, ${dayOf(at)}: `;
  const said = leadUp
    ? [`${opening}Asked: “${leadUp.request}”`, `  The agent had answered: ${leadUp.answer}`, `  Then: “${request}”`]
    : [opening + (request ? `Asked: “${request}”` : title)];
  return [
    ...[...said, `  Outcome: ${reason}`].map((text, index) => (index === 0 ? { text, memoryId } : { text })),
    ...commits.map(({ hash, subject }) => ({ text: `  Commit ${hash}: ${subject}` })),
  ];
}
