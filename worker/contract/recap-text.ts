// A recap as plain Markdown, to paste into a stand-up. The command, the MCP tool and the window all use this wording.
import type { Recap, RecapBranch, RecapLine, Rewrite, TurnLine } from './recap.ts';
import { BLANK, type TextLine } from './text-lines.ts';
import { dayOf, plural } from './wording.ts';

/** How many of a branch's lines of each kind a recap shows, unless it is full. */
const SHOWN = { commits: 3, others: 2 };
/** Where few branches have commits, they share so many lines. */
const ALL_COMMITS = 24;

export function recapLines(recap: Recap): TextLine[] {
  const { since, until, projects, full, unsummarized, shortened, earlierAt } = recap;
  const remarks = [
    projects.length === 0 && `No work was recorded.${earlierAt ? ` The last before was on ${dayOf(earlierAt)}.` : ''}`,
    unsummarized > 0 && `Not in this recap: ${plural(unsummarized, 'turn')} whose summary is pending or failed.`,
    shortened && 'The period was too long to read whole, so its start is left out.',
  ];
  const committed = projects.flatMap(({ branches }) => branches.filter(({ commits }) => commits.length > 0));
  const mostCommits = Math.max(SHOWN.commits, Math.floor(ALL_COMMITS / committed.length));
  return [
    { text: `# Recap of ${span(since, until)}`, tone: 'heading' },
    ...projects.flatMap(({ name, branches }): TextLine[] => [
      BLANK,
      { text: `## ${name}`, tone: 'heading' },
      ...projectLines(branches, full, mostCommits),
    ]),
    ...remarks.flatMap((text) => (text ? [BLANK, { text }] : [])),
  ];
}

/** A branch without a line of its own had only upkeep, or its work went on elsewhere. */
function projectLines(branches: RecapBranch[], full: boolean, mostCommits: number): TextLine[] {
  const sections = branches.map((branch) => ({ branch, lines: branchLines(branch, full, mostCommits) }));
  const others = sections.flatMap(({ branch, lines }) => (lines.length > 1 ? [] : (branch.name ?? 'no branch')));
  return [
    ...sections.flatMap(({ lines }) => (lines.length > 1 ? [BLANK, ...lines] : [])),
    ...(others.length > 0 ? [BLANK, { text: `Smaller work on: ${others.join(', ')}` }] : []),
  ];
}

function branchLines(branch: RecapBranch, full: boolean, mostCommits: number): TextLine[] {
  const { name, firstAt, lastAt, files, conversations, commits, mended } = branch;
  const item = (label: string, { memoryId, text }: RecapLine, tone?: TextLine['tone']): TextLine => ({
    tone,
    text: `- ${label}${text}`,
    aside: ` (#${memoryId})`,
    memoryId,
  });
  const latest = (lines: TextLine[], most = SHOWN.others): TextLine[] =>
    full || lines.length <= most
      ? lines
      : lines
          .slice(-most)
          .map((line, index) =>
            index > 0 ? line : { ...line, aside: `${line.aside ?? ''} (after ${lines.length - most} more)` },
          );
  const about = [
    span(firstAt, lastAt, 'short'),
    conversations.length > 1 && plural(conversations.length, 'conversation'),
    files > 0 ? `${plural(files, 'file')} changed` : 'no edits',
  ];
  return [
    { tone: 'heading', text: `### ${name ?? 'No branch'}`, aside: ` (${about.filter(Boolean).join(' · ')})` },
    ...conversations.flatMap(({ lines }) =>
      lines.map((line, index) => {
        const told = item(labelOf(line, lines[index - 1]), { ...line, text: turnText(line) });
        const aside = line.rewrite ? ` (#${line.memoryId}, ${rewriteText(line.rewrite)})` : told.aside;
        return { ...told, text: index > 0 ? `  ${told.text}` : told.text, aside };
      }),
    ),
    ...latest(
      commits.map(({ hash, subject }) => ({ text: `- Commit ${hash}: ${subject}` })),
      mostCommits,
    ),
    ...latest(branch.decisions.map((line) => item('Decided: ', line))),
    ...latest(branch.deadEnds.map((line) => item('Dead end: ', line))),
    ...(full ? mended.map((line) => item('Mended: ', line)) : []),
    ...latest(branch.failing.map((line) => item('Failing: ', line, 'failing'))),
    ...latest(branch.open.map((line) => item('Open: ', line, 'open'))),
  ];
}

function labelOf({ kind }: TurnLine, above: TurnLine | undefined): string {
  if (kind === 'discussed') return 'Discussed: ';
  if (!above) return '';
  return above.kind === 'title' ? 'Including: ' : 'Later: ';
}

export function turnText({ text, objection, undoing, givingUp }: TurnLine): string {
  return [
    text,
    objection && `[The user said next: “${objection}”]`,
    undoing && `[Later: “${undoing}”]`,
    givingUp && `[The user said later: “${givingUp}”]`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function rewriteText({ by, extent }: Rewrite): string {
  return `${extent === 'unknown' ? 'same files again' : `${extent} rewritten`} in #${by}`;
}

/** As `Mon 2026-01-05 to Sun 2026-01-11`, or in short `Mon 5 Jan to Sun 11 Jan`. */
function span(from: number, to: number, form?: 'short'): string {
  const day = (at: number): string => {
    const [weekday, month, date] = new Date(at).toDateString().split(' ');
    return form ? `${weekday} ${Number(date)} ${month}` : `${weekday} ${dayOf(at)}`;
  };
  return dayOf(from) === dayOf(to) ? day(from) : `${day(from)} to ${day(to)}`;
}
